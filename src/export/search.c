#include "export/search.h"

#include "base/list.h"
#include "export/privacy.h"
#include "render/phrase.h"

/* Each distinct text is written once, and a row holds its number. */
typedef struct {
    cJSON *texts;
    GHashTable *numbers;
    GString *rows;
} Index;

/* Takes `text`, which may be NULL. */
static void add_field(Index *index, char *text)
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

/* The fields that hold several values, one a line. */
enum { AUTHORS, BUILDERS, WORKERS, TESTS, MESSAGES, LIST_COUNT };

static void gather_words(gpointer *lists, const GPtrArray *entries)
{
    const Person *author = selection_first(entries)->failure->pull->author;
    list_add_string_once(lists[AUTHORS], author->name);
    list_add_string_once(lists[AUTHORS], author->login);
    EACH (const Entry, entry, entries) {
        const Report *report = entry->report;
        list_add_string_once(lists[BUILDERS], report->builder);
        list_add_string_once(lists[WORKERS], report->worker);
        if (!report->pr)
            EACH (const Person, person, report->blamed)
                list_add_string_once(lists[AUTHORS], person_label(person));
        EACH (const Cause, cause, report->causes) {
            list_add_string_once(lists[TESTS], cause->test);
            list_add_string_once(lists[MESSAGES], cause->summary);
            list_add_string_once(lists[MESSAGES], cause->file);
        }
    }
}

/* The fields are in the order of FIELDS in search.js. */
static void add_row(Index *index, const Site *site, const GPtrArray *entries)
{
    const Entry *first = selection_first(entries);
    const Pull *pull = first->failure->pull;
    g_autoptr(GPtrArray) lists = list_new(g_ptr_array_unref);
    for (int i = 0; i < LIST_COUNT; i++)
        g_ptr_array_add(lists, list_new(g_free));
    gather_words(lists->pdata, entries);

    g_string_append_c(index->rows, '[');
    add_field(index, parts_failure_href(site, first->report));
    add_field(index, selection_by_day(first));
    add_field(index, parts_label(first->report));
    add_field(index, g_strdup(pull->title));
    add_field(index, phrase_cause(report_main_cause(first->report)));
    add_field(index, g_strdup(verdict_names[first->failure->verdict]));
    add_field(index, g_strdup(verdict_resolution_names[pull->resolution]));
    EACH (const GPtrArray, list, lists)
        add_field(index, list_join(list, "\n"));
    g_string_append(index->rows, "],\n");
}

static void write_month(Site *site, const char *path, const GPtrArray *entries)
{
    g_autoptr(cJSON) texts = cJSON_CreateArray();
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) rows = g_string_new(NULL);
    Index index = {texts, numbers, rows};
    g_autoptr(GPtrArray) failures = selection_piles(entries, selection_by_failure);
    EACH (const Pile, failure, failures)
        add_row(&index, site, failure->entries);
    privacy_mask(texts);
    g_autofree char *printed = json_print(texts, FALSE);
    g_autofree char *script =
        g_strconcat("addFailures(", printed, ",[\n", rows->str, "]);\n", NULL);
    if (!site->error)
        shelf_put(site->shelf, path, script, NULL, &site->error);
}

void search_write(Site *site)
{
    cJSON *model = cJSON_CreateObject();
    cJSON *scripts = json_put_array(model, "scripts");
    g_autoptr(GPtrArray) months = selection_piles(site->entries, selection_by_month);
    EACH (const Pile, month, months) {
        g_autofree char *path = g_strconcat("search/", month->key, ".js", NULL);
        write_month(site, path, month->entries);
        cJSON_AddItemToArray(scripts, cJSON_CreateString(path));
    }
    page_write(site, &(Page){.path = "search.js", "search.js"}, cJSON_CreateObject());
    page_write(site, &(Page){.path = "search.html", "search.html", "Search", "in_search"}, model);
}
