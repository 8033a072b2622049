#include "subscribe/reply.h"

#include "base/pattern.h"
#include "deliver/compose.h"
#include "mail/automatic.h"
#include "model/address.h"
#include "render/json.h"
#include "store/outbox.h"
#include "store/requests.h"
#include "subscribe/context.h"
#include "subscribe/links.h"

#define PROVEN_REPLIES_A_DAY 20 /* ends a loop with a responder that quotes our token */

/* A token that was mailed to the list would be public, and mail to ourselves would loop. */
static gboolean is_one_of_ours(const Config *config, const char *address)
{
    const char *ours[] = {config->digest.to, config->digest.from, config->subscriptions.address};
    for (gsize i = 0; i < G_N_ELEMENTS(ours); i++) {
        g_autofree char *bare = ours[i] ? address_parse(ours[i], NULL) : NULL;
        if (g_strcmp0(bare, address) == 0)
            return TRUE;
    }
    return FALSE;
}

/* a.da+1@ and ada+2@ reach one person at most providers, so they share one allowance. */
static char *mailbox_of(const char *address)
{
    static Pattern decoration = PATTERN("\\+[^@]*(?=@)|\\.(?=[^@]*@)");
    return pattern_replace(&decoration, address, "");
}

static gboolean take_allowance(const Desk *desk, const Reply *reply)
{
    const Config *config = desk->config;
    g_autofree char *mailbox = mailbox_of(reply->address);
    int each =
        reply->proven ? PROVEN_REPLIES_A_DAY : config->subscriptions.confirmations_per_address;
    if (is_one_of_ours(config, mailbox) || is_one_of_ours(config, reply->address) ||
        automatic_address(reply->address)) {
        g_message("no reply to %s: a list or a program reads that address", reply->address);
    } else if (requests_count_replies(desk->store, mailbox, reply->proven, desk->now) >= each) {
        g_message("no reply to %s: it has had %d in a day", reply->address, each);
    } else if (!reply->proven && requests_count_replies(desk->store, NULL, FALSE, desk->now) >=
                                     config->subscriptions.confirmations_per_day) {
        g_warning("no reply to %s: %d have gone out in a day; if they were all wanted, raise "
                  "confirmations_per_day in [subscriptions]",
                  reply->address, config->subscriptions.confirmations_per_day);
    } else {
        requests_note_reply(desk->store, reply->address, mailbox, reply->proven, desk->now);
        return TRUE;
    }
    return FALSE;
}

static gboolean post(const Desk *desk, const Reply *reply, const char *topic, const char *template,
                     const cJSON *context, GError **error)
{
    const Config *config = desk->config;
    g_autofree char *text = templates_render(desk->templates, template, context, error);
    if (!text)
        return FALSE;
    /* It must be hard to guess, because a bounce that names it can suspend the address. */
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *secret = desk_sign(desk, &(Token){TOKEN_CONFIRM, 0, 0}, unique);
    g_autofree char *message_id = compose_message_id(config, "reply", secret);
    g_autofree char *subject = g_strconcat(config->digest.subject_prefix, " ", topic, NULL);
    const char *headers[] = {"In-Reply-To", reply->in_reply_to, "References", reply->in_reply_to,
                             NULL};
    Draft draft = {.to = reply->address,
                   .reply_to = config->subscriptions.address,
                   .subject = subject,
                   .message_id = message_id,
                   .date = desk->now,
                   .text = text,
                   .is_reply = TRUE,
                   .headers = headers};
    g_autofree char *mail = compose_mail(config, &draft);
    outbox_add(desk->store, 0, reply->address, message_id, mail, desk->now);
    return TRUE;
}

gboolean reply_ask(const Desk *desk, const Reply *reply, const GPtrArray *changes, GError **error)
{
    if (!take_allowance(desk, reply))
        return TRUE;
    Token claim = {TOKEN_CONFIRM, 0, desk->now + REPLY_CONFIRM_WITHIN};
    claim.row = requests_add(desk->store, reply->address, changes, claim.expires);
    g_autofree char *token = desk_sign(desk, &claim, reply->address);
    g_autoptr(cJSON) context = context_new(desk->config);
    context_put_changes(context, changes);
    json_put_text(context, "address", reply->address);
    json_put_text(context, "token", token);
    json_take_text(context, "confirm_url", links_page(desk->config, "confirm", token));
    json_take_text(context, "valid_for", moment_describe_span(REPLY_CONFIRM_WITHIN));
    g_autofree char *topic = g_strconcat("confirm ", token, NULL);
    return post(desk, reply, topic, "subscribe/confirm.txt", context, error);
}

gboolean reply_tell(const Desk *desk, const Reply *reply, GError **error)
{
    if (!take_allowance(desk, reply))
        return TRUE;
    g_autoptr(cJSON) context = context_new(desk->config);
    context_put_subscriber(context, desk, reply->address);
    if (reply->done)
        context_put_changes(context, reply->done);
    json_put_text(context, "problem", reply->problem);
    json_put_flag(context, "help", reply->with_help);
    const char *topic = reply->problem ? "Nothing was changed" : "Your subscription";
    return post(desk, reply, topic, "subscribe/answer.txt", context, error);
}
