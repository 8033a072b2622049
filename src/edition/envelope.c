#include "edition/envelope.h"

#include "base/list.h"
#include "base/text.h"
#include "deliver/compose.h"
#include "deliver/render.h"
#include "model/address.h"
#include "store/outbox.h"
#include "subscribe/access.h"
#include "subscribe/subscriptions.h"
#include "view/phrase.h"

#define RULES_NAMED 5
#define RULE_CHARS 120

void envelope_mail_free(ComposedMail *mail)
{
    g_free(mail->message_id);
    g_free(mail->bytes);
    g_free(mail->follows);
    g_free(mail);
}

static char *angled(const char *first, const char *second)
{
    if (first && second)
        return g_strdup_printf("<%s>, <%s>", first, second);
    return first || second ? g_strdup_printf("<%s>", first ? first : second) : NULL;
}

static char *describe_reason(const Recipient *subscriber)
{
    g_autoptr(GPtrArray) rules = list_new(g_free);
    EACH (const Rule, rule, subscriber->rules) {
        g_autofree char *words = filter_describe(rule->filter);
        g_autofree char *shortened = text_truncate(words, RULE_CHARS);
        g_ptr_array_add(rules, g_strconcat("\"", shortened, "\"", NULL));
    }
    g_autofree char *all = phrase_some(rules, RULES_NAMED);
    return g_strdup_printf("You get this mail because %s is subscribed to %s.", subscriber->address,
                           all);
}

/* Returns the value of List-Unsubscribe. */
static char *put_footer(const Context *context, const Recipient *subscriber, cJSON *model)
{
    const Config *config = context->config;
    const char *commands = config->subscriptions.address;
    const char *mailbox = commands                  ? commands
                          : config->digest.reply_to ? config->digest.reply_to
                                                    : config->digest.from;
    g_autofree char *address = address_as_typed(mailbox, NULL);
    g_autofree char *manage = access_token(context, subscriber, TOKEN_MANAGE, NULL);
    g_autofree char *stop = access_token(context, subscriber, TOKEN_UNSUBSCRIBE, NULL);
    g_autofree char *manage_url = access_url(config, "manage=", manage);
    g_autofree char *stop_url = access_url(config, "unsubscribe=", stop);
    g_autofree char *why = describe_reason(subscriber);
    g_autofree char *by_mail = g_strdup_printf("To stop it, mail \"unsubscribe\" to %s.", address);
    json_set_text(model, "why", why);
    json_set_text(model, "manage_url", manage_url);
    json_set_text(model, "unsubscribe_url", stop_url);
    json_set_text(model, "how_to_stop", stop_url ? NULL : by_mail);

    /* Without a command mailbox, a person reads such mail, and needs no token. */
    g_autofree char *escaped = g_uri_escape_string(address, "@+", FALSE);
    g_autofree char *mailto = g_strconcat("mailto:", escaped, "?subject=unsubscribe",
                                          commands ? "%20" : "", commands ? stop : "", NULL);
    return angled(stop_url, commands || !stop_url ? mailto : NULL);
}

static void put_note_url(const Context *context, const Recipient *subscriber, cJSON *card)
{
    if (!cJSON_IsTrue(cJSON_GetObjectItem(card, "is_breakage")) ||
        cJSON_IsTrue(cJSON_GetObjectItem(card, "is_over")))
        return;
    g_autofree char *token =
        access_token(context, subscriber, TOKEN_NOTE, json_text(card, "incident"));
    g_autofree char *url = access_url(context->config, "note=", token);
    json_set_text(card, "note_url", url);
}

/* Recipients share a model, but each has links of their own. */
static void put_note_urls(const Context *context, const Recipient *subscriber, cJSON *model)
{
    put_note_url(context, subscriber, cJSON_GetObjectItem(model, "breakage"));
    cJSON *section, *card;
    cJSON_ArrayForEach (section, cJSON_GetObjectItem(model, "sections"))
        cJSON_ArrayForEach (card, cJSON_GetObjectItem(section, "cards"))
            if (g_strcmp0(json_text(section, "key"), "inherited") != 0)
                put_note_url(context, subscriber, card);
}

/* Mail systems drop a mail whose Message-ID they have seen, so it depends on the content: a
 * restored store may make a period's edition anew. A subscriber's is signed, because a bounce that
 * names it can suspend the address. */
static char *message_id_of(const Context *context, const Recipient *recipient, const char *label,
                           const Draft *draft)
{
    g_autofree char *key = access_key(context);
    g_autofree char *identity =
        g_strjoin("\n", label, recipient->address, draft->subject, draft->text ? draft->text : "",
                  draft->html ? draft->html : "", recipient->is_list ? "" : key, NULL);
    return compose_message_id(context->config, label, identity);
}

static char *compose_with_headers(const Config *config, Draft draft, const char *thread,
                                  const char *unsubscribe)
{
    g_autofree char *domain = compose_domain(config);
    g_autofree char *list_id = g_strdup_printf("<botdigest.%s>", domain);
    g_autofree char *archive = angled(config->site.url, NULL);
    g_autofree char *parent = angled(thread, NULL);
    /* A relay may replace Message-IDs, so all mails of a thread also refer to one that none has. */
    g_autofree char *references =
        draft.is_alert ? g_strconcat("<" OUTBOX_THREAD_PREFIX, thread ? thread : draft.message_id,
                                     thread ? "> " : ">", parent, NULL)
                       : NULL;
    gboolean one_click = unsubscribe && g_str_has_prefix(unsubscribe, "<https://");
    // clang-format off
    const char *headers[] = {
        "In-Reply-To", parent,
        "References", references,
        "List-Id", list_id,
        "List-Post", "NO",
        "List-Archive", archive,
        "List-Unsubscribe", unsubscribe,
        "List-Unsubscribe-Post", one_click ? "List-Unsubscribe=One-Click" : NULL,
        NULL,
    };
    // clang-format on
    draft.headers = headers;
    return compose_mail(config, &draft);
}

ComposedMail *envelope_compose(const Context *context, const Recipient *recipient,
                               const MailContent *content, GError **error)
{
    const Config *config = context->config;
    g_autofree char *unsubscribe = NULL;
    if (!recipient->is_list) {
        unsubscribe = put_footer(context, recipient, content->model);
        put_note_urls(context, recipient, content->model);
    }
    g_auto(MailParts) parts = {0};
    if (!render_parts(context->templates, content->template, content->model,
                      subscriptions_preferences(context, recipient).format, &parts, error))
        return NULL;
    Draft draft = {.to = recipient->is_list ? config->digest.to : recipient->address,
                   .reply_to = content->is_alert && config->subscriptions.address
                                   ? config->subscriptions.address
                                   : config->digest.reply_to,
                   .subject = json_text(content->model, "subject"),
                   .date = context->now,
                   .text = parts.text,
                   .html = parts.html,
                   .is_alert = content->is_alert};
    ComposedMail *mail = g_new0(ComposedMail, 1);
    draft.message_id = mail->message_id = message_id_of(context, recipient, content->label, &draft);
    mail->bytes = compose_with_headers(config, draft, content->thread, unsubscribe);
    return mail;
}
