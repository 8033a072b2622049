#include "subscribe/web_form.h"

#include "base/error.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

#define ZONE_FOLDER "/usr/share/zoneinfo"

static gboolean wants_everything(GHashTable *fields)
{
    return change_is_yes(web_request_field(fields, "everything"));
}

gboolean web_form_read_rule(GHashTable *fields, Change *change, GError **error)
{
    change_ensure_filter(change);
    for (const char *const *name = filter_key_names; *name; name++)
        if (!change_set_list(change, *name, web_request_field(fields, *name), error))
            return FALSE;
    gboolean everything = wants_everything(fields);
    if (!everything && filter_is_empty(change->filter))
        return error_set(error, ERROR_USAGE,
                         "say what to follow: give a GitHub login or another filter, or tick "
                         "\"Every failure\"");
    if (everything && !filter_is_empty(change->filter))
        return error_set(
            error, ERROR_USAGE,
            "\"Every failure\" leaves nothing to filter; untick it, or empty the filters");
    /* A browser does not send a box that is not ticked. */
    const char *alert = web_request_field(fields, "alert");
    change->alert = ALERT_OFF;
    return !*alert || change_set_alert(change, alert, error);
}

/* The names (char *) in the system's table of zones, sorted. */
static GPtrArray *zone_names(void)
{
    static Pattern row = PATTERN("(?m)^[A-Z]{2}\\t\\S+\\t(\\S+)");
    const char *folder = g_getenv("TZDIR");
    g_autofree char *path = g_build_filename(folder ? folder : ZONE_FOLDER, "zone.tab", NULL);
    g_autofree char *table = text_read_file(path, MIB, NULL);
    GPtrArray *zones = list_new(g_free);
    g_ptr_array_add(zones, g_strdup("UTC"));
    EACH_MATCH (match, &row, table)
        g_ptr_array_add(zones, pattern_group(match, 1));
    list_sort(zones, (GCompareFunc)strcmp);
    return zones;
}

/* People type "São Paulo", and do not pick the suggestion. */
static char *whole_zone_name(const char *typed)
{
    g_autofree char *city = g_strdelimit(g_str_to_ascii(typed, "C"), " ", '_');
    g_autoptr(GPtrArray) zones = zone_names();
    EACH (const char, zone, zones)
        if (strchr(zone, '/') && g_ascii_strcasecmp(strrchr(zone, '/') + 1, city) == 0)
            return g_strdup(zone);
    return g_strdup(typed);
}

gboolean web_form_read_preferences(GHashTable *fields, const Preferences *shown, Change *change,
                                   GError **error)
{
    for (int i = 0; recipient_preference_names[i]; i++) {
        const char *name = recipient_preference_names[i], *typed = web_request_field(fields, name);
        g_autofree char *value =
            g_str_equal(name, "timezone") ? whole_zone_name(typed) : g_strdup(typed);
        g_autofree char *before = recipient_preference_text(shown, i);
        if (g_strcmp0(value, before) != 0 && !change_set_list(change, name, value, error))
            return FALSE;
    }
    return TRUE;
}

/* A form that has not been sent yet offers alerts, unless a link has filled it in for more than an
 * author's PRs. */
static gboolean alert_is_ticked(GHashTable *fields, gboolean has_other_filters)
{
    g_autoptr(Change) change = change_new();
    if (fields && change_set_alert(change, web_request_field(fields, "alert"), NULL))
        return change->alert == ALERT_ON;
    return !has_other_filters;
}

void web_form_put_rule(cJSON *model, GHashTable *fields, const Rule *rule)
{
    cJSON *inputs = json_put_object(model, "fields");
    gboolean everything = fields ? wants_everything(fields) : rule && filter_is_empty(rule->filter);
    gboolean other = everything;
    /* The message about an empty rule points to the other choices. */
    gboolean sent_empty =
        fields && *web_request_field(fields, "problem") && !*web_request_field(fields, "author");
    for (int key = 0; key < FILTER_KEY_COUNT; key++) {
        const char *name = filter_key_names[key];
        g_autofree char *value = fields ? text_one_line(web_request_field(fields, name))
                                 : rule ? change_list_of(rule->filter, key)
                                        : g_strdup("");
        other = other || (*value && key != FILTER_AUTHOR);
        json_put_text(inputs, name, value);
    }
    json_put_flag(inputs, "everything", everything);
    json_put_flag(inputs, "alert", rule && !fields ? rule->alert : alert_is_ticked(fields, other));
    json_put_flag(inputs, "other_filters", other || sent_empty);
    json_take_text(inputs, "kinds", g_strjoinv(", ", (char **)cause_kind_names));
    json_take_text(inputs, "verdicts", g_strjoinv(", ", (char **)verdict_names));
}

static void add_choice(cJSON *options, const char *value, const char *label, const char *chosen)
{
    cJSON *option = json_append_object(options);
    json_put_text(option, "value", value);
    json_put_text(option, "label", label);
    json_put_flag(option, "selected", g_str_equal(value, chosen ? chosen : ""));
}

/* An `optional` preference may be left to the default. */
static void add_choices(cJSON *options, const char *const *values, const char *const *labels,
                        const char *chosen, gboolean optional)
{
    if (optional)
        add_choice(options, "", "Default", chosen);
    for (int i = 0; labels[i]; i++)
        add_choice(options, values[i], labels[i], chosen);
}

void web_form_put_preferences(cJSON *model, GHashTable *fields, const Preferences *shown)
{
    static const char *const periods[] = {[EVERY_DAY] = "Daily", [EVERY_WEEK] = "On Mondays", NULL};
    static const char *const formats[] = {
        [FORMAT_TEXT] = "Text", [FORMAT_HTML] = "HTML", [FORMAT_BOTH] = "Text and HTML", NULL};
    cJSON *inputs = json_put_object(model, "preferences");
    for (int i = 0; recipient_preference_names[i]; i++) {
        const char *name = recipient_preference_names[i];
        const char *typed = fields ? web_request_field(fields, name) : "";
        json_take_text(inputs, name,
                       *typed ? text_one_line(typed) : recipient_preference_text(shown, i));
    }
    add_choices(json_put_array(inputs, "every_choices"), schedule_every_names, periods,
                json_text(inputs, "every"), shown->every == PREFERENCE_UNSET);
    add_choices(json_put_array(inputs, "format_choices"), recipient_format_names, formats,
                json_text(inputs, "format"), shown->format == PREFERENCE_UNSET);
}

void web_form_suggest(WebPage *page)
{
    static const FilterKey keys[] = {FILTER_BUILDER, FILTER_PROJECT, FILTER_WORKER};
    cJSON *lists = json_put_array(page->model, "suggestions");
    for (gsize i = 0; page->preview && i < G_N_ELEMENTS(keys); i++) {
        cJSON *list = json_append_object(lists);
        json_put_text(list, "filter", filter_key_names[keys[i]]);
        json_put_strings(list, "names", rule_preview_names(page->preview, keys[i]));
    }

    g_autoptr(GPtrArray) zones = zone_names();
    json_put_strings(page->model, "zones", zones);
}
