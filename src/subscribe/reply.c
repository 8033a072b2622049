#include "subscribe/reply.h"

#include "base/json.h"
#include "base/list.h"
#include "base/pattern.h"
#include "deliver/compose.h"
#include "store/outbox.h"
#include "store/requests.h"
#include "subscribe/access.h"
#include "subscribe/reply_limits.h"
#include "subscribe/subscribers.h"

#define CONFIRM_WITHIN (3 * DAY)
#define FREE_WORDS_MAX 3
#define LOOKUPS_MAX 20
#define HIDDEN "..."

static gboolean queue_mail(const Context *context, const Reply *reply, const char *topic,
                           const char *template, const cJSON *model, GError **error)
{
    const Config *config = context->config;
    g_autofree char *text = templates_render(context->templates, template, model, error);
    if (!text)
        return FALSE;
    /* It must be hard to guess, because a bounce that names it can suspend the address. */
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *secret = access_sign_text(context, unique);
    g_autofree char *message_id = compose_message_id(config, "reply", secret);
    g_autofree char *subject = g_strconcat(config->digest.subject_prefix, " ", topic, NULL);
    /* An answer to this mail then refers to the alert too. */
    g_autofree char *references =
        reply->alert ? g_strconcat("<", reply->alert, reply->in_reply_to ? "> " : ">",
                                   reply->in_reply_to, NULL)
                     : g_strdup(reply->in_reply_to);
    const char *headers[] = {"In-Reply-To", reply->in_reply_to, "References", references, NULL};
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

/* Anyone can have a confirmation sent to any address, so it must not carry their message. It
 * repeats the names that we know, and a few other words that no mail program takes for a link. */
typedef struct {
    const char *address;
    RulePreview *preview;
    int lookups;
    int free_words;
    gboolean hid_any;
} Redactor;

static gboolean may_repeat(Redactor *redactor, FilterKey key, const char *value)
{
    static Pattern word = PATTERN("^[\\w*?+-]{1,40}$");
    static Pattern number = PATTERN("^[\\d*?]{1,7}$");
    if (key == FILTER_KIND || key == FILTER_VERDICT || g_str_equal(value, redactor->address))
        return TRUE;
    if (key == FILTER_PR)
        return pattern_test(&number, value);
    return (redactor->lookups++ < LOOKUPS_MAX &&
            rule_preview_knows(redactor->preview, key, value)) ||
           (pattern_test(&word, value) && redactor->free_words++ < FREE_WORDS_MAX);
}

static char *describe_redacted(Redactor *redactor, const Change *change)
{
    g_autoptr(Filter) filter = filter_new();
    for (int key = 0; change->filter && key < FILTER_KEY_COUNT; key++) {
        EACH (const char, value, change->filter->values[key]) {
            gboolean shown = may_repeat(redactor, key, value);
            list_add_string_once(filter->values[key], shown ? value : HIDDEN);
            redactor->hid_any = redactor->hid_any || !shown;
        }
    }
    Change redacted = *change;
    redacted.filter = change->filter ? filter : NULL;
    return change_describe(&redacted);
}

/* Without a `redactor`, they are described in full. */
static void put_changes(cJSON *model, const GPtrArray *changes, Redactor *redactor)
{
    g_autoptr(GPtrArray) sentences = list_new(g_free);
    EACH (const Change, change, changes)
        g_ptr_array_add(sentences,
                        redactor ? describe_redacted(redactor, change) : change_describe(change));
    json_put_strings(model, "changes", sentences);
    json_put_flag(model, "changed", changes->len > 0);
}

static ReplyKind kind_of(const Reply *reply, ReplyKind unproven)
{
    return reply->proven ? REPLY_PROVEN : unproven;
}

gboolean reply_ask_to_confirm(const Context *context, const Reply *reply, const GPtrArray *changes,
                              GError **error)
{
    if (!reply_limits_take(context, reply->address, kind_of(reply, REPLY_CONFIRMATION),
                           reply->content))
        return TRUE;
    Token claim = {TOKEN_CONFIRM, .expires = context->now + CONFIRM_WITHIN};
    claim.row = requests_add(context->store, reply->address, changes, claim.expires);
    g_autofree char *token = access_sign(context, &claim, reply->address);
    g_autoptr(cJSON) model = subscribers_new_model(context->config);
    g_autoptr(RulePreview) preview = rule_preview_new(context);
    Redactor redactor = {.address = reply->address, .preview = preview};
    put_changes(model, changes, &redactor);
    json_put_flag(model, "redacted", redactor.hid_any);
    g_autoptr(Recipient) subscriber = subscriptions_find(context, reply->address);
    json_put_flag(model, "removes_last_rule", subscriptions_removes_last_rule(subscriber, changes));
    json_put_text(model, "address", reply->address);
    json_put_text(model, "token", token);
    json_take_text(model, "confirm_url", access_url(context->config, "confirm=", token));
    json_take_text(model, "valid_for", moment_describe_span(CONFIRM_WITHIN));
    g_autofree char *topic = g_strconcat("confirm ", token, NULL);
    return queue_mail(context, reply, topic, "subscribe/confirm.txt", model, error);
}

gboolean reply_send_status(const Context *context, const Reply *reply, GError **error)
{
    if (!reply_limits_take(context, reply->address, kind_of(reply, REPLY_STATUS), reply->content))
        return TRUE;
    g_autoptr(cJSON) model = subscribers_new_model(context->config);
    g_autoptr(RulePreview) preview =
        reply->done || reply->welcome ? rule_preview_new(context) : NULL;
    g_autoptr(Recipient) subscriber = subscriptions_find(context, reply->address);
    json_put_text(model, "address", reply->address);
    subscribers_put_subscription(model, context, subscriber, preview);
    if (reply->done)
        put_changes(model, reply->done, NULL);
    json_put_text(model, "problem", reply->problem);
    json_put_flag(model, "help", reply->with_help);
    json_put_flag(model, "welcome", reply->welcome);
    json_put_flag(model, "removed_last_rule", reply->removed_last_rule);
    const char *topic = reply->problem   ? "Nothing was changed"
                        : reply->welcome ? "Welcome"
                                         : "Your subscription";
    return queue_mail(context, reply, topic, "subscribe/answer.txt", model, error);
}

gboolean reply_send_note_help(const Context *context, const Reply *reply, GError **error)
{
    if (!reply_limits_take(context, reply->address, kind_of(reply, REPLY_STATUS), reply->content))
        return TRUE;
    g_autoptr(cJSON) model = subscribers_new_model(context->config);
    json_put_text(model, "problem", reply->problem);
    return queue_mail(context, reply, "Nothing was noted", "subscribe/note-help.txt", model, error);
}
