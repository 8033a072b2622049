#include "subscribe/mailroom.h"

#include "base/list.h"
#include "base/text.h"
#include "deliver/transfer.h"
#include "store/outbox.h"
#include "store/recipients.h"
#include "store/requests.h"
#include "subscribe/reply.h"

static gboolean is_about(const Refusal *refusal, const char *address)
{
    return (refusal->original && g_ascii_strcasecmp(refusal->original, address) == 0) ||
           (refusal->final && g_ascii_strcasecmp(refusal->final, address) == 0);
}

/* Exim's status is always 5.0.0, with the real one in the server's words. Any other outranks
 * them. */
static gboolean blames_address(const Refusal *refusal)
{
    return (g_str_has_prefix(refusal->reason, "5.1.") ||
            g_str_has_prefix(refusal->reason, "5.0.0 ")) &&
           transfer_is_bad_address(refusal->reason);
}

/* Only the recipient and the servers on the way know the Message-ID of a subscriber's mail. */
static void handle_bounce(const Desk *desk, const Bounce *bounce)
{
    EACH (const char, id, bounce->message_ids) {
        g_autofree char *address = outbox_sent_to(desk->store, id);
        EACH (const Refusal, refusal, bounce->refusals) {
            if (!address || !is_about(refusal, address) || !blames_address(refusal))
                continue;
            g_autofree char *why = g_strconcat("a delivery report says ", refusal->reason, NULL);
            if (recipients_suspend(desk->store, address, why))
                g_warning("suspended %s: %s", address, why);
        }
    }
}

/* The address of the first token that is valid for `purpose`. */
static char *first_holder(const Desk *desk, const GPtrArray *tokens, TokenPurpose purpose,
                          gint64 *row)
{
    EACH (const char, token, tokens) {
        char *address = desk_token_address(desk, token, purpose, row);
        if (address)
            return address;
    }
    return NULL;
}

/* A token that is only quoted counts for the sender's own address alone: whoever is forwarded an
 * edition and answers "unsubscribe" does not mean the one who forwarded it. */
static char *holder_for(const Desk *desk, const CommandMail *mail, TokenPurpose purpose)
{
    char *typed = first_holder(desk, mail->typed_tokens, purpose, NULL);
    if (typed)
        return typed;
    EACH (const char, token, mail->tokens) {
        g_autofree char *address = desk_token_address(desk, token, purpose, NULL);
        if (address && g_strcmp0(address, mail->sender) == 0)
            return g_steal_pointer(&address);
    }
    return NULL;
}

static gboolean only_removes(const Orders *orders, gboolean (*test)(const Change *change))
{
    EACH (const Change, change, orders->changes)
        if (!test(change))
            return FALSE;
    return orders->changes->len > 0;
}

static gboolean removes_something(const Change *change)
{
    return change->removes;
}

static gboolean apply_and_tell(const Desk *desk, Reply reply, const GPtrArray *changes,
                               GError **error)
{
    g_autoptr(GError) refusal = NULL;
    reply.proven = TRUE;
    reply.done = desk_apply_all(desk, reply.address, changes, &refusal) ? changes : NULL;
    reply.problem = refusal ? refusal->message : NULL;
    return reply_tell(desk, &reply, error);
}

static gboolean quotes_confirmation(const CommandMail *mail)
{
    EACH (const char, token, mail->tokens)
        if (g_ascii_tolower(*token) == TOKEN_CONFIRM)
            return TRUE;
    return FALSE;
}

static gboolean confirm(const Desk *desk, const CommandMail *mail, GError **error)
{
    gint64 request = 0;
    g_autofree char *address = first_holder(desk, mail->tokens, TOKEN_CONFIRM, &request);
    Reply reply = {.address = address ? address : mail->sender, .in_reply_to = mail->message_id};
    if (!address) {
        reply.problem =
            "that confirmation has expired, or is not one of ours; send the command again";
        return !reply.address || mail->orders->declines || reply_tell(desk, &reply, error);
    }
    g_autoptr(GPtrArray) changes = requests_changes(desk->store, request);
    gboolean confirmed = changes->len && !mail->orders->declines;
    requests_close(desk->store, request, confirmed);
    return !confirmed || apply_and_tell(desk, reply, changes, error);
}

static char *problem_of(const Orders *orders, const char *address)
{
    EACH (const char, named, orders->addresses)
        if (!g_str_equal(named, address))
            return g_strdup_printf("the command names %s; send it from that address, or write "
                                   "\"author %s\" to follow that person's PRs",
                                   named, named);
    return g_strdup(orders->problem);
}

static gboolean obey(const Desk *desk, const CommandMail *mail, GError **error)
{
    const Orders *orders = mail->orders;
    g_autofree char *holder = holder_for(desk, mail, TOKEN_MANAGE);
    if (!holder && only_removes(orders, change_removes_all))
        holder = holder_for(desk, mail, TOKEN_UNSUBSCRIBE);
    const char *address = holder ? holder : mail->sender;
    if (!address)
        return TRUE;
    g_autoptr(Recipient) subscriber = desk_subscriber(desk, address);
    g_autofree char *problem = problem_of(orders, address);
    /* An old token must not bring back, or keep mailing, someone who has left. */
    Reply reply = {.address = address,
                   .in_reply_to = mail->message_id,
                   .proven = holder && subscriber,
                   .problem = problem,
                   .with_help = orders->help || problem};
    if (problem || !orders->changes->len ||
        (!subscriber && only_removes(orders, removes_something)))
        return reply_tell(desk, &reply, error);
    return reply.proven ? apply_and_tell(desk, reply, orders->changes, error)
                        : reply_ask(desk, &reply, orders->changes, error);
}

/* Providers send a List-Unsubscribe mail for their user, and mark it as automatic. */
static void unsubscribe_silently(const Desk *desk, const char *token)
{
    g_autofree char *address = desk_token_address(desk, token, TOKEN_UNSUBSCRIBE, NULL);
    if (address)
        recipients_unsubscribe(desk->store, address, 0);
}

gboolean mailroom_handle(const Desk *desk, const CommandMail *mail, GError **error)
{
    gboolean from_person = !mail->automatic && !mail->bounce;
    gboolean confirms = from_person && quotes_confirmation(mail) &&
                        (mail->orders->confirms || !orders_any(mail->orders));
    gboolean is_command =
        desk->config->subscriptions.address &&
        (confirms || mail->one_click_token || (from_person && orders_any(mail->orders)));
    if (!(is_command || mail->bounce) || !requests_claim_mail(desk->store, mail->key, mail->time))
        return TRUE;
    if (mail->bounce)
        handle_bounce(desk, mail->bounce);
    else if (!from_person)
        unsubscribe_silently(desk, mail->one_click_token);
    else
        return confirms ? confirm(desk, mail, error) : obey(desk, mail, error);
    return TRUE;
}
