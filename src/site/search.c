#include "site/search.h"

#include "base/list.h"
#include "view/privacy.h"

#include <string.h>

#define RECENT_MONTHS 3

/* The fields that hold several values, one a line. */
enum { AUTHORS, BUILDERS, WORKERS, TESTS, MESSAGES, IDS, COMMITS, BUILDS, HISTORIES, SET_COUNT };

/* Each distinct text is written once, and a row holds its number. */
typedef struct {
    cJSON *texts;
    GHashTable *numbers;
    GString *rows;
} SearchIndex;

/* Takes `text`, which may be NULL. */
static void add_field(SearchIndex *index, char *text)
{
    g_autofree char *key = text ? text : g_strdup("");
    gpointer number = NULL;
    if (!g_hash_table_lookup_extended(index->numbers, key, NULL, &number)) {
        number = GUINT_TO_POINTER(g_hash_table_size(index->numbers));
        cJSON_AddItemToArray(index->texts, cJSON_CreateString(key));
        g_hash_table_insert(index->numbers, g_steal_pointer(&key), number);
    }
    g_string_append_printf(index->rows, "%u,", GPOINTER_TO_UINT(number));
}

/* `text` may be NULL. */
static void add_lines(GPtrArray *set, const char *text)
{
    g_autoptr(GPtrArray) lines = list_split(text, "\n");
    EACH (const char, line, lines)
        list_add_string_once(set, line);
}

static void add_id(GPtrArray **sets, const SiteEntry *entry)
{
    add_lines(sets[IDS], entry->id);
    add_lines(sets[HISTORIES], entry->has_history ? entry->id : NULL);
}

static void add_words(GPtrArray **sets, const SiteEntry *entry, const cJSON *details)
{
    static const struct {
        int set;
        const char *key;
    } sources[] = {{AUTHORS, "name"},   {AUTHORS, "login"},    {AUTHORS, "blamed"},
                   {TESTS, "tests"},    {MESSAGES, "summary"}, {MESSAGES, "messages"},
                   {COMMITS, "commits"}};
    for (gsize i = 0; i < G_N_ELEMENTS(sources); i++)
        add_lines(sets[sources[i].set], indexing_text(details, sources[i].key));
    add_lines(sets[AUTHORS], entry->author);
    add_lines(sets[BUILDERS], entry->builder);
    add_lines(sets[WORKERS], entry->worker);
    add_id(sets, entry);
    const char *href = indexing_text(details, "href");
    g_ptr_array_add(sets[BUILDS],
                    g_strjoin(" ", entry->url, href ? strchr(href, '#') : NULL, NULL));
}

/* The fields are in the order of FIELDS in search.js. `others` gives, by its URL, the entries that
 * a report has under further ids. */
static void add_row(SearchIndex *index, const Site *site, const GPtrArray *entries,
                    GHashTable *others)
{
    const SiteEntry *first = groups_first(entries);
    g_autoptr(cJSON) details = site_entries_details(site->index, first);
    const char *resolution = indexing_text(details, "resolution");
    g_string_append_c(index->rows, '[');
    add_field(index, g_strdup(indexing_text(details, "failure_href")));
    add_field(index, groups_by_day(first));
    add_field(index, g_strdup(indexing_text(details, "label")));
    add_field(index, g_strdup(indexing_text(details, "title")));
    add_field(index, g_strdup(indexing_text(details, "cause")));
    add_field(index, g_strdup(verdict_names[first->verdict]));
    add_field(index,
              g_strdup(resolution ? resolution : verdict_resolution_names[RESOLUTION_UNRESOLVED]));
    add_field(index,
              g_strdup(indexing_text(details, indexing_text(details, "name") ? "name" : "login")));
    GPtrArray *sets[SET_COUNT];
    for (int i = 0; i < SET_COUNT; i++)
        sets[i] = list_new(g_free);
    EACH (const SiteEntry, entry, entries) {
        g_autoptr(cJSON) own = entry == first ? NULL : site_entries_details(site->index, entry);
        add_words(sets, entry, own ? own : details);
        const GPtrArray *further = g_hash_table_lookup(others, entry->url);
        for (guint i = 0; further && i < further->len; i++)
            add_id(sets, further->pdata[i]);
    }
    for (int i = 0; i < SET_COUNT; i++) {
        list_sort(sets[i], (GCompareFunc)strcmp);
        add_field(index, list_join(sets[i], "\n"));
        g_ptr_array_unref(sets[i]);
    }
    g_string_append(index->rows, "],\n");
}

static char *path_of(const char *month)
{
    return g_strconcat("search/", month, ".js", NULL);
}

gboolean search_write_month(Site *site, const char *month, GError **error)
{
    g_autofree char *first_day = g_strconcat(month, "-01", NULL);
    gint64 start = 0;
    moment_parse_iso(first_day, site->zone, &start);
    Window span = parts_month(site, start + DAY);
    g_autoptr(SiteEntries) stored = site_entries_between(site->index, span.since, span.until);
    g_autoptr(GPtrArray) entries = groups_up_to_role(stored->all, ROLE_FURTHER);
    if (entries->len == 0)
        return TRUE;
    g_autoptr(GHashTable) others =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    EACH (SiteEntry, entry, stored->all)
        if (entry->role > ROLE_FURTHER)
            g_ptr_array_add(list_in_table(others, entry->url), entry);

    g_autoptr(cJSON) texts = cJSON_CreateArray();
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) rows = g_string_new(NULL);
    g_autoptr(GPtrArray) failures = groups_of(entries, groups_by_failure);
    EACH (const Group, failure, failures)
        add_row(&(SearchIndex){texts, numbers, rows}, site, failure->entries, others);
    privacy_mask(texts);
    g_autofree char *printed = json_print(texts, FALSE);
    g_autofree char *script =
        g_strconcat("addFailures(", printed, ",[\n", rows->str, "]);\n", NULL);
    g_autofree char *path = path_of(month);
    g_autoptr(cJSON) part = cJSON_CreateObject();
    site_index_put_part(site->index, site->owner, PART_SEARCH_MONTH, month, part);
    return page_write_text(site, path, script, error);
}

static void put_pages(cJSON *pages, const char *key, const Site *site, PartKind kind)
{
    g_autoptr(cJSON) all = cJSON_CreateObject();
    cJSON *list = json_put_array(pages, key);
    const cJSON *row;
    cJSON_ArrayForEach (row, parts_put_all(all, key, site, kind, NULL))
        indexing_copy(json_append_object(list), row, DETAILS("label", "login", "href"));
}

static gboolean write_names(Site *site, GError **error)
{
    g_autoptr(cJSON) pages = cJSON_CreateObject();
    json_put_text(pages, "repository", site->context->config->project.repository);
    put_pages(pages, "builder", site, PART_BUILDER_ROW);
    put_pages(pages, "author", site, PART_AUTHOR_ROW);
    privacy_mask(pages);
    g_autofree char *printed = json_print(pages, FALSE);
    g_autofree char *script = g_strconcat("var NAMES = ", printed, NULL);
    return page_write_text(site, "search/names.js", script, error);
}

gboolean search_write_page(Site *site, GError **error)
{
    g_autoptr(cJSON) model = cJSON_CreateObject();
    cJSON *recent = json_put_array(model, "recent_scripts");
    cJSON *older = json_put_array(model, "older_scripts");
    g_autoptr(GPtrArray) months = site_index_part_keys(site->index, PART_SEARCH_MONTH, NULL);
    guint older_count = months->len - MIN(months->len, RECENT_MONTHS);
    for (guint i = 0; i < months->len; i++) {
        g_autofree char *path = path_of(months->pdata[i]);
        cJSON_AddItemToArray(i < older_count ? older : recent, cJSON_CreateString(path));
    }
    return write_names(site, error) &&
           page_write(site, &(Page){.path = "search.html", "search.html", "Search", "in_search"},
                      g_steal_pointer(&model), error);
}
