#include "subscribe/reply.h"

#include "base/json.h"
#include "base/pattern.h"
#include "deliver/compose.h"
#include "mail/auto_reply.h"
#include "model/address.h"
#include "store/outbox.h"
#include "store/requests.h"
#include "subscribe/links.h"
#include "subscribe/subscribers.h"

#define CONFIRM_WITHIN (3 * DAY)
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

static gboolean count_against_limits(const Context *context, const Reply *reply)
{
    const Config *config = context->config;
    g_autofree char *mailbox = mailbox_of(reply->address);
    int each =
        reply->proven ? PROVEN_REPLIES_A_DAY : config->subscriptions.confirmations_per_address;
    if (is_one_of_ours(config, mailbox) || is_one_of_ours(config, reply->address) ||
        auto_reply_is_robot_address(reply->address)) {
        g_message("no reply to %s: a list or a program reads that address", reply->address);
    } else if (requests_count_replies(context->store, mailbox, reply->proven, context->now) >=
               each) {
        g_message("no reply to %s: it has had %d in a day", reply->address, each);
    } else if (!reply->proven &&
               requests_count_replies(context->store, NULL, FALSE, context->now) >=
                   config->subscriptions.confirmations_per_day) {
        g_warning("no reply to %s: %d have gone out in a day; if they were all wanted, raise "
                  "confirmations_per_day in [subscriptions]",
                  reply->address, config->subscriptions.confirmations_per_day);
    } else {
        requests_note_reply(context->store, reply->address, mailbox, reply->proven, context->now);
        return TRUE;
    }
    return FALSE;
}

static gboolean queue_mail(const Context *context, const Reply *reply, const char *topic,
                           const char *template, const cJSON *model, GError **error)
{
    const Config *config = context->config;
    g_autofree char *text = templates_render(context->templates, template, model, error);
    if (!text)
        return FALSE;
    /* It must be hard to guess, because a bounce that names it can suspend the address. */
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *secret = subscriptions_sign(context, &(Token){TOKEN_CONFIRM, 0, 0}, unique);
    g_autofree char *message_id = compose_message_id(config, "reply", secret);
    g_autofree char *subject = g_strconcat(config->digest.subject_prefix, " ", topic, NULL);
    const char *headers[] = {"In-Reply-To", reply->in_reply_to, "References", reply->in_reply_to,
                             NULL};
    Draft draft = {.to = reply->address,
                   .reply_to = config->subscriptions.address,
                   .subject = subject,
                   .message_id = message_id,
                   .date = context->now,
                   .text = text,
                   .is_reply = TRUE,
                   .headers = headers};
    g_autofree char *mail = compose_mail(config, &draft);
    outbox_add(context->store, 0, reply->address, message_id, mail, context->now);
    return TRUE;
}

gboolean reply_ask_to_confirm(const Context *context, const Reply *reply, const GPtrArray *changes,
                              GError **error)
{
    if (!count_against_limits(context, reply))
        return TRUE;
    Token claim = {TOKEN_CONFIRM, 0, context->now + CONFIRM_WITHIN};
    claim.row = requests_add(context->store, reply->address, changes, claim.expires);
    g_autofree char *token = subscriptions_sign(context, &claim, reply->address);
    g_autoptr(cJSON) model = subscribers_new_model(context->config);
    subscribers_put_changes(model, changes);
    json_put_text(model, "address", reply->address);
    json_put_text(model, "token", token);
    json_take_text(model, "confirm_url", links_page(context->config, "confirm", token));
    json_take_text(model, "valid_for", moment_describe_span(CONFIRM_WITHIN));
    g_autofree char *topic = g_strconcat("confirm ", token, NULL);
    return queue_mail(context, reply, topic, "subscribe/confirm.txt", model, error);
}

gboolean reply_send_status(const Context *context, const Reply *reply, GError **error)
{
    if (!count_against_limits(context, reply))
        return TRUE;
    g_autoptr(cJSON) model = subscribers_new_model(context->config);
    subscribers_put_subscription(model, context, reply->address);
    if (reply->done)
        subscribers_put_changes(model, reply->done);
    json_put_text(model, "problem", reply->problem);
    json_put_flag(model, "help", reply->with_help);
    const char *topic = reply->problem ? "Nothing was changed" : "Your subscription";
    return queue_mail(context, reply, topic, "subscribe/answer.txt", model, error);
}
