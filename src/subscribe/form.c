#include "subscribe/form.h"

#include "base/json.h"
#include "base/text.h"
#include "subscribe/web_request.h"

gboolean form_read_rule(GHashTable *fields, Change *change, GError **error)
{
    change_name_rule(change);
    for (const char *const *name = filter_key_names; *name; name++)
        if (!change_set_list(change, *name, web_request_field(fields, *name), error))
            return FALSE;
    return TRUE;
}

gboolean form_read_preferences(GHashTable *fields, const Preferences *shown, Change *change,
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

void form_put_filters(cJSON *model, GHashTable *fields, const Filter *filter)
{
    cJSON *boxes = json_put_object(model, "fields");
    gboolean more = FALSE;
    for (int key = 0; key < FILTER_KEY_COUNT; key++) {
        const char *name = filter_key_names[key];
        g_autofree char *value = fields   ? text_one_line(web_request_field(fields, name))
                                 : filter ? change_list_of(filter, key)
                                          : g_strdup("");
        more = more || (*value && key != FILTER_AUTHOR && key != FILTER_BUILDER);
        json_put_text(boxes, name, value);
    }
    json_put_flag(boxes, "more_filters", more);
    json_take_text(boxes, "kinds", g_strjoinv(", ", (char **)cause_kind_names));
    json_take_text(boxes, "verdicts", g_strjoinv(", ", (char **)verdict_names));
}

static void put_choices(cJSON *boxes, const char *key, const char *name, const char *const *choices)
{
    const char *chosen = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(boxes, name));
    cJSON *options = json_put_array(boxes, key);
    for (; *choices; choices++) {
        cJSON *option = json_append_object(options);
        json_put_text(option, "value", *choices);
        json_put_flag(option, "selected", g_strcmp0(*choices, chosen) == 0);
    }
}

void form_put_preferences(cJSON *model, GHashTable *fields, const Preferences *shown)
{
    cJSON *boxes = json_put_object(model, "preferences");
    for (int i = 0; recipient_preference_names[i]; i++) {
        const char *name = recipient_preference_names[i];
        const char *typed = fields ? web_request_field(fields, name) : "";
        json_take_text(boxes, name,
                       *typed ? text_one_line(typed) : recipient_preference_text(shown, i));
    }
    put_choices(boxes, "every_choices", "every", schedule_every_names);
    put_choices(boxes, "format_choices", "format", recipient_format_names);
}
