#include "subscribe/rule_preview.h"

#include "base/json.h"
#include "base/list.h"
#include "base/moment.h"
#include "base/text.h"
#include "store/recent_names.h"
#include "view/load.h"
#include "view/phrase.h"
#include "view/privacy.h"

#include <string.h>

#define RECENT (30 * DAY)
#define RECENTLY "in the last 30 days"
#define EXAMPLES_MAX 3
#define HINTS_MAX 3
#define CHECKED_MAX 20   /* values of one filter; each is tried on every name */
#define PATH_HINTS_MAX 5 /* in all; each compares the value with tens of thousands of names */
#define SHOWN_CHARS 80

struct RulePreview {
    const Context *context;
    GPtrArray *names[FILTER_KEY_COUNT];
    Selection *loaded;
    int path_hints;
};

RulePreview *rule_preview_new(const Context *context)
{
    RulePreview *preview = g_new0(RulePreview, 1);
    preview->context = context;
    return preview;
}

void rule_preview_free(RulePreview *preview)
{
    for (int key = 0; key < FILTER_KEY_COUNT; key++)
        g_clear_pointer(&preview->names[key], g_ptr_array_unref);
    g_clear_pointer(&preview->loaded, selection_free);
    g_free(preview);
}

const GPtrArray *rule_preview_names(RulePreview *preview, FilterKey key)
{
    const Context *context = preview->context;
    if (!preview->names[key])
        preview->names[key] = recent_names(context->store, key, context->now - RECENT);
    return preview->names[key];
}

gboolean rule_preview_knows(RulePreview *preview, FilterKey key, const char *value)
{
    g_autoptr(Wildcards) patterns = wildcards_new();
    filter_add_patterns(patterns, key, value);
    return wildcards_match(patterns, rule_preview_names(preview, key));
}

/* Cuts `path` to as many components as `other` has, so that a folder is compared with folders. */
static char *to_depth_of(const char *path, const char *other)
{
    const char *end = strchrnul(path, '/');
    for (; *end && (other = strchr(other, '/')); other++)
        end = strchrnul(end + 1, '/');
    return g_strndup(path, end - path);
}

/* People give the start or a part of a name, as they would in a search box. */
static char *widened(RulePreview *preview, FilterKey key, const char *value)
{
    static const char *const before[] = {"", "*"};
    for (gsize i = 0; key != FILTER_AUTHOR && i < G_N_ELEMENTS(before); i++) {
        g_autofree char *pattern = g_strconcat(before[i], value, "*", NULL);
        if (rule_preview_knows(preview, key, pattern))
            return g_steal_pointer(&pattern);
    }
    return NULL;
}

static char *closest_name(RulePreview *preview, FilterKey key, const char *value)
{
    g_autoptr(GHashTable) distinct = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const GPtrArray *names = rule_preview_names(preview, key);
    EACH (const char, name, names)
        g_hash_table_add(distinct, key == FILTER_PATH ? to_depth_of(name, value) : g_strdup(name));
    g_autofree gpointer *choices = g_hash_table_get_keys_as_array(distinct, NULL);
    return g_strdup(text_closest(value, (const char *const *)choices));
}

static gboolean is_address(const char *value)
{
    return *value != '@' && strchr(value, '@');
}

gboolean rule_preview_finds_nobody(RulePreview *preview, const Filter *filter)
{
    Store *store = preview->context->store;
    gint64 since = preview->context->now - RECENT;
    if (!filter->subscriber || !filter_has(filter, FILTER_AUTHOR) ||
        !rule_preview_names(preview, FILTER_AUTHOR)->len ||
        recent_names_has_address(store, filter->subscriber, since))
        return FALSE;
    const GPtrArray *values = filter->values[FILTER_AUTHOR];
    for (guint i = 0; i < MIN(values->len, CHECKED_MAX); i++) {
        const char *value = values->pdata[i];
        if (is_address(value) ? recent_names_has_address(store, value, since)
                              : rule_preview_knows(preview, FILTER_AUTHOR, value))
            return FALSE;
    }
    return TRUE;
}

static gboolean needs_hint(RulePreview *preview, FilterKey key, const char *value)
{
    if (is_address(value) || (key == FILTER_PATH && preview->path_hints == PATH_HINTS_MAX) ||
        rule_preview_names(preview, key)->len == 0 || rule_preview_knows(preview, key, value))
        return FALSE;
    preview->path_hints += key == FILTER_PATH;
    return TRUE;
}

/* `subscriber` is NULL, or an address that has no recent commit either. */
static char *hint_for(RulePreview *preview, FilterKey key, const char *value,
                      const char *subscriber)
{
    g_autofree char *shown = text_truncate(value, SHOWN_CHARS);
    g_autofree char *meant = widened(preview, key, value);
    if (!meant)
        meant = closest_name(preview, key, shown);
    GString *hint = g_string_new(NULL);
    g_string_printf(hint, "The %s \"%s\" was not seen " RECENTLY ". ", filter_key_names[key],
                    shown);
    if (meant)
        g_string_append_printf(hint, "Did you mean \"%s\"?", meant);
    else
        g_string_append(hint, "Check its spelling.");
    if (subscriber)
        g_string_append_printf(
            hint, " If you commit with an address other than %s, add that one as an author.",
            subscriber);
    return g_string_free(hint, FALSE);
}

static GPtrArray *hints_for(RulePreview *preview, const Filter *filter)
{
    GPtrArray *hints = list_new(g_free);
    gboolean finds_nobody = rule_preview_finds_nobody(preview, filter);
    for (int key = 0; key < FILTER_KEY_COUNT; key++) {
        const GPtrArray *values = filter->values[key];
        for (guint i = 0; i < MIN(values->len, CHECKED_MAX) && hints->len < HINTS_MAX; i++) {
            if (finds_nobody && key == FILTER_AUTHOR && i == 0)
                g_ptr_array_add(hints,
                                hint_for(preview, key, values->pdata[i], filter->subscriber));
            else if (needs_hint(preview, key, values->pdata[i]))
                g_ptr_array_add(hints, hint_for(preview, key, values->pdata[i], NULL));
        }
    }
    return hints;
}

void rule_preview_warn(RulePreview *preview, const Filter *filter, const char *prefix)
{
    g_autoptr(GPtrArray) hints = hints_for(preview, filter);
    EACH (const char, hint, hints)
        g_warning("%s%s", prefix, hint);
}

static char *summary_of(const Digest *digest)
{
    if (!digest->reports)
        return g_strdup("This rule matched no failed build " RECENTLY ".");
    g_autofree char *builds = phrase_count(digest->reports, "failed build");
    g_autofree char *prs = phrase_count(digest->prs, "PR");
    return g_strdup_printf("This rule matched %s%s%s " RECENTLY ".", builds,
                           digest->prs ? " on " : "", digest->prs ? prs : "");
}

static int latest_first(gconstpointer a, gconstpointer b)
{
    const DigestPull *first = a, *second = b;
    return COMPARE(second->pull->first_report, first->pull->first_report);
}

static void put_examples(cJSON *model, Digest *digest)
{
    cJSON *examples = json_put_array(model, "examples");
    list_sort(digest->pulls, latest_first);
    EACH (const DigestPull, entry, digest->pulls) {
        if (!entry->pull->number || cJSON_GetArraySize(examples) == EXAMPLES_MAX)
            continue;
        cJSON *example = json_append_object(examples);
        json_take_text(example, "label", phrase_pull(entry->pull));
        json_put_text(example, "title", entry->pull->title);
    }
    privacy_mask(examples);
}

void rule_preview_put(RulePreview *preview, cJSON *model, const Filter *filter)
{
    const Context *context = preview->context;
    LoadRequest request = {.window = {context->now - RECENT, context->now, TRUE}};
    if (!preview->loaded)
        preview->loaded = load_reports(context, &request, NULL);
    if (!preview->loaded) /* the store has failed */
        return;
    g_autoptr(Digest) digest = digest_filter(preview->loaded, SPAN_WINDOW, filter);
    g_autoptr(GPtrArray) hints = hints_for(preview, filter);
    cJSON *object = json_put_object(model, "preview");
    json_take_text(object, "summary", summary_of(digest));
    put_examples(object, digest);
    json_put_strings(object, "hints", hints);
}
