#include "site/search.h"

#include "base/list.h"
#include "view/phrase.h"
#include "view/privacy.h"

#include <string.h>

/* The fields that hold several values, one a line. */
enum { AUTHORS, BUILDERS, WORKERS, TESTS, MESSAGES, SET_COUNT };

/* Each distinct text is written once, and a row holds its number. */
typedef struct {
    cJSON *texts;
    GHashTable *numbers;
    GString *rows;
    GHashTable *sets[SET_COUNT]; /* of the row in hand */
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

/* `set` borrows its texts. */
static void add_word(GHashTable *set, const char *text)
{
    if (text)
        g_hash_table_add(set, (gpointer)text);
}

static void gather_words(GHashTable **sets, const GPtrArray *entries)
{
    const Person *author = entries_first(entries)->failure->pull->author;
    add_word(sets[AUTHORS], author->name);
    add_word(sets[AUTHORS], author->login);
    EACH (const Entry, entry, entries) {
        const Report *report = entry->report;
        add_word(sets[BUILDERS], report->builder);
        add_word(sets[WORKERS], report->worker);
        EACH (const Person, person, report->blamed)
            add_word(sets[AUTHORS], person_label(person));
        EACH (const Cause, cause, report->causes) {
            add_word(sets[TESTS], cause->test);
            add_word(sets[MESSAGES], cause->summary);
            add_word(sets[MESSAGES], cause->file);
        }
    }
}

/* Empties `set`. */
static char *lines_of(GHashTable *set)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    GHashTableIter at;
    gpointer text;
    for (g_hash_table_iter_init(&at, set); g_hash_table_iter_next(&at, &text, NULL);)
        g_ptr_array_add(lines, text);
    g_hash_table_remove_all(set);
    list_sort(lines, (GCompareFunc)strcmp);
    return list_join(lines, "\n");
}

/* The fields are in the order of FIELDS in search.js. */
static void add_row(SearchIndex *index, const Site *site, const GPtrArray *entries)
{
    const Entry *first = entries_first(entries);
    const Pull *pull = first->failure->pull;
    g_string_append_c(index->rows, '[');
    add_field(index, links_failure_href(first->report, site->zone));
    add_field(index, entries_by_day(first));
    add_field(index, phrase_pull(pull));
    add_field(index, g_strdup(pull->title));
    add_field(index, phrase_cause(report_main_cause(first->report)));
    add_field(index, g_strdup(verdict_names[first->verdict]));
    add_field(index, g_strdup(verdict_resolution_names[pull->outcome.resolution]));
    add_field(index, g_strdup(person_label(pull->author)));
    gather_words(index->sets, entries);
    for (int i = 0; i < SET_COUNT; i++)
        add_field(index, lines_of(index->sets[i]));
    g_string_append(index->rows, "],\n");
}

static gboolean write_month(Site *site, const char *path, const GPtrArray *entries, GError **error)
{
    g_autoptr(cJSON) texts = cJSON_CreateArray();
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) rows = g_string_new(NULL);
    SearchIndex index = {texts, numbers, rows, {0}};
    for (int i = 0; i < SET_COUNT; i++)
        index.sets[i] = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) failures = entries_groups(entries, entries_by_failure);
    EACH (const Group, failure, failures)
        add_row(&index, site, failure->entries);
    for (int i = 0; i < SET_COUNT; i++)
        g_hash_table_unref(index.sets[i]);
    privacy_mask(texts);
    g_autofree char *printed = json_print(texts, FALSE);
    g_autofree char *script =
        g_strconcat("addFailures(", printed, ",[\n", rows->str, "]);\n", NULL);
    return output_dir_put(site->output, path, script, NULL, error);
}

gboolean search_write(Site *site, GError **error)
{
    g_autoptr(cJSON) model = cJSON_CreateObject();
    cJSON *scripts = json_put_array(model, "scripts");
    g_autoptr(GPtrArray) months = entries_groups(site->entries, entries_by_month);
    EACH (const Group, month, months) {
        g_autofree char *path = g_strconcat("search/", month->key, ".js", NULL);
        if (!write_month(site, path, month->entries, error))
            return FALSE;
        cJSON_AddItemToArray(scripts, cJSON_CreateString(path));
    }
    return page_write(site, &(Page){.path = "search.js", "search.js"}, cJSON_CreateObject(),
                      error) &&
           page_write(site, &(Page){.path = "search.html", "search.html", "Search", "in_search"},
                      g_steal_pointer(&model), error);
}
