#include "subscribe/web_page.h"

#include "base/json.h"
#include "base/text.h"

void web_page_show(WebPage *page, const char *template, const char *title)
{
    page->template = template;
    json_put_text(page->model, "title", title);
}

void web_page_notice(WebPage *page, const char *title, const char *text)
{
    web_page_show(page, "subscribe/notice.html", title);
    json_put_text(page->model, "notice", text);
}

void web_page_error(WebPage *page, HttpStatus status, const char *problem)
{
    page->status = status;
    json_take_text(page->model, "problem", text_one_line(problem));
}

char *web_page_token_address(WebPage *page, const char *name, TokenPurpose purpose, gint64 *row)
{
    const char *token = web_request_field(page->request->query, name);
    char *address = subscriptions_token_address(page->context, token, purpose, row);
    if (!address) {
        page->status = HTTP_FORBIDDEN;
        web_page_notice(
            page, "This link is not valid",
            "It has expired or been cut short, or its subscription has ended. Copy all of "
            "it from the mail, or ask for a new one.");
    }
    return address;
}

void web_page_unsubscribed(WebPage *page)
{
    web_page_notice(page, "You are unsubscribed", "We will send you no more digests.");
}

gboolean web_page_read_rule(GHashTable *fields, Change *change, GError **error)
{
    change_ensure_filter(change);
    for (const char *const *name = filter_key_names; *name; name++)
        if (!change_set_list(change, *name, web_request_field(fields, *name), error))
            return FALSE;
    return TRUE;
}

gboolean web_page_read_preferences(GHashTable *fields, const Preferences *shown, Change *change,
                                   GError **error)
{
    for (int i = 0; recipient_preference_names[i]; i++) {
        const char *name = recipient_preference_names[i], *typed = web_request_field(fields, name);
        g_autofree char *before = recipient_preference_text(shown, i);
        if (g_strcmp0(typed, before) != 0 && !change_set_list(change, name, typed, error))
            return FALSE;
    }
    return TRUE;
}

void web_page_put_filters(cJSON *model, GHashTable *fields, const Filter *filter)
{
    cJSON *inputs = json_put_object(model, "fields");
    gboolean more = FALSE;
    for (int key = 0; key < FILTER_KEY_COUNT; key++) {
        const char *name = filter_key_names[key];
        g_autofree char *value = fields   ? text_one_line(web_request_field(fields, name))
                                 : filter ? change_list_of(filter, key)
                                          : g_strdup("");
        more = more || (*value && key != FILTER_AUTHOR && key != FILTER_BUILDER);
        json_put_text(inputs, name, value);
    }
    json_put_flag(inputs, "more_filters", more);
    json_take_text(inputs, "kinds", g_strjoinv(", ", (char **)cause_kind_names));
    json_take_text(inputs, "verdicts", g_strjoinv(", ", (char **)verdict_names));
}

static void put_choices(cJSON *inputs, const char *key, const char *name,
                        const char *const *choices)
{
    const char *chosen = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(inputs, name));
    cJSON *options = json_put_array(inputs, key);
    for (; *choices; choices++) {
        cJSON *option = json_append_object(options);
        json_put_text(option, "value", *choices);
        json_put_flag(option, "selected", g_strcmp0(*choices, chosen) == 0);
    }
}

void web_page_put_preferences(cJSON *model, GHashTable *fields, const Preferences *shown)
{
    cJSON *inputs = json_put_object(model, "preferences");
    for (int i = 0; recipient_preference_names[i]; i++) {
        const char *name = recipient_preference_names[i];
        const char *typed = fields ? web_request_field(fields, name) : "";
        json_take_text(inputs, name,
                       *typed ? text_one_line(typed) : recipient_preference_text(shown, i));
    }
    put_choices(inputs, "every_choices", "every", schedule_every_names);
    put_choices(inputs, "format_choices", "format", recipient_format_names);
}
