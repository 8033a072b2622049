#include "subscribe/mail_handler.h"

#include "base/list.h"
#include "base/pattern.h"
#include "store/recipients.h"
#include "store/requests.h"
#include "subscribe/access.h"
#include "subscribe/bounces.h"
#include "subscribe/note_reply.h"
#include "subscribe/reply.h"

/* Returns the address of the first token that is valid for `purpose`. If `only` is given, tokens of
 * other addresses do not count. */
static char *token_address(const Context *context, const GPtrArray *tokens, TokenPurpose purpose,
                           const char *only, gint64 *row)
{
    EACH (const char, token, tokens) {
        g_autofree char *address = access_address(context, token, purpose, row);
        if (address && (!only || g_str_equal(address, only)))
            return g_steal_pointer(&address);
    }
    return NULL;
}

/* A token that is only quoted counts only for the sender's own address. Otherwise, answering a
 * forwarded edition with "unsubscribe" would remove the person who forwarded it. */
static char *proven_address(const Context *context, const CommandMail *mail, TokenPurpose purpose)
{
    char *typed = token_address(context, mail->typed_tokens, purpose, NULL, NULL);
    return typed || !mail->sender
               ? typed
               : token_address(context, mail->tokens, purpose, mail->sender, NULL);
}

static gboolean only_removes(const MailCommands *commands, gboolean all_rules)
{
    EACH (const Change, change, commands->changes)
        if (all_rules ? !change_removes_all(change) : !change->removes)
            return FALSE;
    return commands->changes->len > 0;
}

/* `request` is the one that is being confirmed, or 0. */
static gboolean apply_and_reply(const Context *context, Reply reply, const GPtrArray *changes,
                                gint64 request, GError **error)
{
    g_autoptr(GError) refusal = NULL;
    g_autoptr(Recipient) before = subscriptions_find(context, reply.address);
    gboolean ends = subscriptions_removes_last_rule(before, changes);
    gboolean done = subscriptions_apply_all(context, reply.address, changes, &refusal);
    if (request)
        requests_confirm(context->store, request);
    g_autoptr(Recipient) after = subscriptions_find(context, reply.address);
    reply.proven = TRUE;
    reply.done = done ? changes : NULL;
    reply.problem = refusal ? refusal->message : NULL;
    reply.welcome = !before && after;
    reply.removed_last_rule = ends && !after;
    return reply_send_status(context, &reply, error);
}

static gboolean quotes_confirmation(const CommandMail *mail)
{
    EACH (const char, token, mail->tokens)
        if (g_ascii_tolower(*token) == TOKEN_CONFIRM)
            return TRUE;
    return FALSE;
}

static gboolean confirm(const Context *context, const CommandMail *mail, GError **error)
{
    gint64 request = 0;
    g_autofree char *address = token_address(context, mail->tokens, TOKEN_CONFIRM, NULL, &request);
    Reply reply = {.address = address ? address : mail->sender, .in_reply_to = mail->message_id};
    if (!address) {
        reply.problem =
            "that confirmation has expired, or is not one of ours; send the command again";
        return !reply.address || mail->commands->declines ||
               reply_send_status(context, &reply, error);
    }
    g_autoptr(GPtrArray) changes = requests_changes(context->store, request);
    if (changes->len && mail->commands->declines)
        requests_delete(context->store, request);
    return !changes->len || mail->commands->declines ||
           apply_and_reply(context, reply, changes, request, error);
}

/* Without a token, anyone may have written the mail, so the answer repeats little of it. */
static char *problem_of(const MailCommands *commands, const char *address, gboolean proven)
{
    static Pattern plain = PATTERN("^[\\w+-]{1,40}@[\\w.-]{1,40}$");
    EACH (const char, named, commands->addresses)
        if (!g_str_equal(named, address))
            return g_strdup_printf("the command names %s; send it from that address, or put "
                                   "\"author\" before it to follow that person's PRs",
                                   proven || pattern_test(&plain, named) ? named
                                                                         : "another address");
    return g_strdup(proven ? commands->problem : commands->bare_problem);
}

static int rules_first(gconstpointer a, gconstpointer b)
{
    return COMPARE(change_only_adjusts(a), change_only_adjusts(b));
}

/* Preferences and alerts need a rule to apply to. */
static gboolean lacks_rule(const GPtrArray *changes)
{
    EACH (const Change, change, changes)
        if (!change_only_adjusts(change))
            return FALSE;
    return changes->len > 0;
}

static gboolean run_commands(const Context *context, const CommandMail *mail, GError **error)
{
    const MailCommands *commands = mail->commands;
    g_autofree char *proven = proven_address(context, mail, TOKEN_MANAGE);
    if (!proven && only_removes(commands, TRUE))
        proven = proven_address(context, mail, TOKEN_UNSUBSCRIBE);
    const char *address = proven ? proven : mail->sender;
    if (!address)
        return TRUE;
    g_autoptr(Recipient) subscriber = subscriptions_find(context, address);
    g_autofree char *problem = problem_of(commands, address, proven && subscriber);
    if (!problem && !subscriber && lacks_rule(commands->changes))
        problem = g_strdup(CHANGE_NEEDS_RULE);
    /* An old token must not bring back, or keep mailing, someone who has left. */
    Reply reply = {.address = address,
                   .in_reply_to = mail->message_id,
                   .proven = proven && subscriber,
                   .problem = problem,
                   .with_help = commands->help || problem};
    if (problem || !commands->changes->len || (!subscriber && only_removes(commands, FALSE)))
        return reply_send_status(context, &reply, error);
    if (!subscriber)
        list_sort(commands->changes, rules_first);
    return reply.proven ? apply_and_reply(context, reply, commands->changes, 0, error)
                        : reply_ask_to_confirm(context, &reply, commands->changes, error);
}

/* Providers send a List-Unsubscribe mail for their user, and mark it as automatic. */
static void unsubscribe_silently(const Context *context, const char *token)
{
    g_autofree char *address = access_address(context, token, TOKEN_UNSUBSCRIBE, NULL);
    if (address)
        recipients_unsubscribe(context->store, address, 0);
}

gboolean mail_handler_handle(const Context *context, const CommandMail *mail, GError **error)
{
    gboolean from_person = !mail->automatic && !mail->bounce;
    gboolean confirms = from_person && quotes_confirmation(mail) &&
                        (mail->commands->confirms || !mail_commands_any(mail->commands));
    g_autoptr(NoteReply) note = from_person && !confirms ? note_reply_find(context, mail) : NULL;
    gboolean is_command = context->config->subscriptions.address &&
                          (confirms || note || mail->one_click_token ||
                           (from_person && mail_commands_any(mail->commands)));
    if (!(is_command || mail->bounce) ||
        !requests_claim_mail(context->store, mail->key, mail->time))
        return TRUE;
    if (mail->bounce)
        bounces_handle(context, mail->bounce);
    else if (!from_person)
        unsubscribe_silently(context, mail->one_click_token);
    else if (note)
        return note_reply_handle(context, note, error);
    else
        return confirms ? confirm(context, mail, error) : run_commands(context, mail, error);
    return TRUE;
}
