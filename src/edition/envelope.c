#include "edition/envelope.h"

#include "deliver/compose.h"
#include "deliver/parts.h"
#include "model/token.h"
#include "store/outbox.h"
#include "subscribe/links.h"

Envelope envelope_new(const Context *context, const Recipient *recipient, const char *token_key)
{
    return (Envelope){context, recipient, token_key,
                      recipient->is_list ? (Footer){0}
                                         : links_footer(context->config, recipient, token_key)};
}

void envelope_clear(Envelope *envelope)
{
    links_footer_clear(&envelope->footer);
}

void envelope_mail_free(ComposedMail *mail)
{
    g_free(mail->message_id);
    g_free(mail->bytes);
    g_free(mail->follows);
    g_free(mail);
}

static void put_footer(cJSON *model, const Footer *footer)
{
    json_set_text(model, "why", footer->why);
    json_set_text(model, "manage_url", footer->manage_url);
    json_set_text(model, "unsubscribe_url", footer->unsubscribe_url);
    json_set_text(model, "how_to_stop", footer->how_to_stop);
}

static void put_note_url(const Envelope *envelope, cJSON *card)
{
    if (!cJSON_IsTrue(cJSON_GetObjectItem(card, "is_breakage")) || envelope->recipient->is_list ||
        cJSON_IsTrue(cJSON_GetObjectItem(card, "is_over")))
        return;
    g_autofree char *token =
        token_for_notes(envelope->recipient, json_text(card, "incident"), envelope->token_key);
    g_autofree char *url = links_page(envelope->context->config, "note", token);
    json_set_text(card, "note_url", url);
}

/* Recipients share a model, but each has links of their own. */
static void put_note_urls(const Envelope *envelope, cJSON *model)
{
    put_note_url(envelope, cJSON_GetObjectItem(model, "breakage"));
    cJSON *section, *card;
    cJSON_ArrayForEach (section, cJSON_GetObjectItem(model, "sections"))
        cJSON_ArrayForEach (card, cJSON_GetObjectItem(section, "cards"))
            if (g_strcmp0(json_text(section, "key"), "inherited") != 0)
                put_note_url(envelope, card);
}

/* Mail systems drop a mail whose Message-ID they have seen, so it depends on the content: a
 * restored store may make a period's edition anew. A subscriber's is signed, because a bounce that
 * names it can suspend the address. */
static char *message_id_of(const Envelope *envelope, const char *label, const Draft *draft)
{
    const Recipient *recipient = envelope->recipient;
    g_autofree char *identity = g_strjoin(
        "\n", label, recipient->address, draft->subject, draft->text ? draft->text : "",
        draft->html ? draft->html : "", recipient->is_list ? "" : envelope->token_key, NULL);
    return compose_message_id(envelope->context->config, label, identity);
}

static char *angled(const char *first, const char *second)
{
    if (first && second)
        return g_strdup_printf("<%s>, <%s>", first, second);
    return first || second ? g_strdup_printf("<%s>", first ? first : second) : NULL;
}

static char *compose_with_headers(const Envelope *envelope, Draft draft, const char *thread)
{
    const Config *config = envelope->context->config;
    const Footer *footer = &envelope->footer;
    g_autofree char *domain = compose_domain(config);
    g_autofree char *list_id = g_strdup_printf("<botdigest.%s>", domain);
    g_autofree char *unsubscribe = angled(footer->unsubscribe_url, footer->unsubscribe_mail);
    g_autofree char *archive = angled(config->site.url, NULL);
    g_autofree char *parent = angled(thread, NULL);
    /* A relay may replace Message-IDs, so all mails of a thread also refer to one that none has. */
    g_autofree char *references =
        draft.is_alert ? g_strconcat("<" OUTBOX_THREAD_PREFIX, thread ? thread : draft.message_id,
                                     thread ? "> " : ">", parent, NULL)
                       : NULL;
    gboolean one_click =
        footer->unsubscribe_url && g_str_has_prefix(footer->unsubscribe_url, "https://");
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

ComposedMail *envelope_compose(const Envelope *envelope, const MailContent *content, GError **error)
{
    const Config *config = envelope->context->config;
    const Recipient *recipient = envelope->recipient;
    put_footer(content->model, &envelope->footer);
    put_note_urls(envelope, content->model);
    Preferences defaults = config_preferences(config);
    g_auto(MailParts) parts = {0};
    if (!parts_render(envelope->context->templates, content->template, content->model,
                      recipient_format(&recipient->preferences, &defaults), &parts, error))
        return NULL;
    Draft draft = {.to = recipient->is_list ? config->digest.to : recipient->address,
                   .reply_to = content->is_alert && config->subscriptions.address
                                   ? config->subscriptions.address
                                   : config->digest.reply_to,
                   .subject = json_text(content->model, "subject"),
                   .date = envelope->context->now,
                   .text = parts.text,
                   .html = parts.html,
                   .is_alert = content->is_alert};
    ComposedMail *mail = g_new(ComposedMail, 1);
    draft.message_id = mail->message_id = message_id_of(envelope, content->label, &draft);
    mail->bytes = compose_with_headers(envelope, draft, content->thread);
    mail->follows = g_strdup(content->follows);
    return mail;
}
