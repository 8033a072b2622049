#include "site/search.h"

#include "base/list.h"
#include "base/text.h"
#include "model/site_path.h"
#include "site/parts.h"
#include "store/search_entries.h"
#include "view/privacy.h"

#define RECENT_MONTHS 3
#define DAY_SCRIPT "search/%Y-%m-%d.js"
#define MONTH_SCRIPT "search/%Y-%m.js"

/* The script of one day. Each distinct text is written once, and a row holds its number. */
typedef struct {
    cJSON *texts;
    GHashTable *numbers;
    GString *rows;
    cJSON *pages; /* those that a query can name */
    GHashTable *listed_pages;
} DayIndex;

/* `text` may be NULL. */
static void put_field(DayIndex *index, const char *text)
{
    text = text ? text : "";
    gpointer number = NULL;
    if (!g_hash_table_lookup_extended(index->numbers, text, NULL, &number)) {
        number = GUINT_TO_POINTER(g_hash_table_size(index->numbers));
        cJSON_AddItemToArray(index->texts, cJSON_CreateString(text));
        g_hash_table_insert(index->numbers, g_strdup(text), number);
    }
    char digits[sizeof "4294967295,"];
    g_snprintf(digits, sizeof digits, "%u,", GPOINTER_TO_UINT(number));
    g_string_append(index->rows, digits);
}

static void take_field(DayIndex *index, char *text)
{
    put_field(index, text);
    g_free(text);
}

/* `detail` is a PR's title or an author's login, and may be NULL. */
static void append_page(cJSON *pages, const char *kind, const char *name, const char *detail,
                        const char *href)
{
    const char *texts[] = {kind, name, detail ? detail : "", href};
    cJSON_AddItemToArray(pages, cJSON_CreateStringArray(texts, G_N_ELEMENTS(texts)));
}

static const char *name_of(const Person *person)
{
    return person->name ? person->name : person->login;
}

/* Takes `href`. A filtered site lacks some pages. */
static void add_page(DayIndex *index, const Site *site, const char *kind, const char *name,
                     const char *detail, char *href)
{
    if (g_hash_table_add(index->listed_pages, href) &&
        (!site->paths || g_hash_table_contains(site->paths, href)))
        append_page(index->pages, kind, name, detail, href);
}

static void add_pages(DayIndex *index, const Site *site, const SearchEntry *entry)
{
    const char *builder = entry->report->builder;
    add_page(index, site, "Builder", builder, NULL, site_path_builder(builder));
    EACH (const Pull, pull, entry->changes) {
        g_autofree char *name = pull_name(pull);
        if (pull->number)
            add_page(index, site, "PR", name, pull->title, site_path_pull(pull));
        const char *key = pull->author_key, *login = pull->author->login;
        /* The key may be a login that only the author's other PRs have told. */
        if (key)
            add_page(index, site, "Author", pull->author->name ? pull->author->name : key,
                     login ? login : key, site_path_author(key));
    }
}

static char *join_people(const SearchEntry *entry)
{
    g_autoptr(GPtrArray) names = list_new(g_free);
    EACH (const Pull, pull, entry->changes) {
        list_add_string_once(names, pull->author->name);
        list_add_string_once(names, pull->author->login);
        list_add_string_once(names, pull->author_key);
    }
    EACH (const Person, person, entry->report->blamed) {
        list_add_string_once(names, person->name);
        list_add_string_once(names, person->login);
    }
    return list_join(names, "\n");
}

static char *describe_suspects(const GPtrArray *suspects)
{
    g_autoptr(GPtrArray) labels = list_new(g_free);
    EACH (const char, name, suspects)
        g_ptr_array_add(labels, phrase_pull_name(name));
    g_autofree char *names = list_join(labels, ", ");
    return *names ? g_strconcat("(suspect", text_plural(suspects->len), ": ", names, ")", NULL)
                  : NULL;
}

/* The fields are in the order of FIELDS in search.js. */
static void add_row(DayIndex *index, const Site *site, const SearchEntry *entry)
{
    const Pull *pull = *entry->pull && entry->changes->len ? entry->changes->pdata[0] : NULL;
    const Report *report = entry->report;
    SiteRow place = {.time = report->time,
                     .number = report->number,
                     .builder = report->builder,
                     .pull = entry->pull};
    g_string_append_c(index->rows, '[');
    put_field(index, entry->incident);
    take_field(index, parts_row_href(site, &place));
    take_field(index, phrase_pull_name(entry->pull));
    take_field(index, pull ? g_strdup(pull->title) : describe_suspects(entry->names));
    put_field(index, pull ? name_of(pull->author) : NULL);
    take_field(index, phrase_cause(entry->cause));
    put_field(index, verdict_names[entry->verdict]);
    /* A flake's state changes with its newest hit, and its earlier days are not written again. */
    put_field(index, entry->is_breakage ? verdict_state_names[entry->state] : NULL);
    put_field(index,
              verdict_resolution_names[pull ? pull->outcome.resolution : RESOLUTION_UNRESOLVED]);
    take_field(index, join_people(entry));
    put_field(index, report->builder);
    put_field(index, report->worker);
    put_field(index, entry->tests);
    put_field(index, entry->messages);
    put_field(index, entry->ids);
    put_field(index, entry->commits);
    put_field(index, report->url);
    g_string_append(index->rows, "],\n");
    add_pages(index, site, entry);
}

static char *print_masked(cJSON *model)
{
    privacy_mask(model);
    return json_print(model, FALSE);
}

gboolean search_write_day(Site *site, gint64 start, GError **error)
{
    Window day = parts_day(site, start);
    g_autofree char *path = moment_format(start, site->zone, DAY_SCRIPT);
    g_autoptr(GPtrArray) entries = search_entries_in(site->store, &day, site->clock.as_of);
    if (!entries->len)
        return page_remove(site, path, error);
    g_autoptr(cJSON) model = cJSON_CreateObject();
    json_take_text(model, "day", moment_format(start, site->zone, "%Y-%m-%d"));
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) rows = g_string_new(NULL);
    DayIndex index = {json_put_array(model, "texts"), numbers, rows, json_put_array(model, "pages"),
                      listed};
    EACH (const SearchEntry, entry, entries)
        add_row(&index, site, entry);
    g_autofree char *printed = print_masked(model);
    g_autofree char *script = g_strconcat("addDay(", printed, ",[\n", rows->str, "]);\n", NULL);
    return page_write_text(site, path, script, error);
}

/* The paths of the scripts of the days or months in `span` that have a report. */
static cJSON *list_scripts(const Site *site, Window span, Window (*span_at)(const Site *, gint64),
                           const char *format)
{
    cJSON *paths = cJSON_CreateArray();
    for (gint64 time; (time = parts_first_report(site, span));) {
        g_autofree char *path = moment_format(time, site->zone, format);
        cJSON_AddItemToArray(paths, cJSON_CreateString(path));
        span.since = MAX(span_at(site, time).until, time + 1); /* even where the calendar ends */
    }
    return paths;
}

static gboolean write_call(Site *site, const char *path, const char *function, cJSON *argument,
                           GError **error)
{
    g_autofree char *printed = print_masked(argument);
    g_autofree char *script = g_strconcat(function, "(", printed, ");\n", NULL);
    return page_write_text(site, path, script, error);
}

gboolean search_write_month(Site *site, gint64 start, GError **error)
{
    g_autofree char *path = moment_format(start, site->zone, MONTH_SCRIPT);
    g_autoptr(cJSON) days = list_scripts(site, parts_month(site, start), parts_day, DAY_SCRIPT);
    return days->child ? write_call(site, path, "addMonth", days, error)
                       : page_remove(site, path, error);
}

static gboolean write_names(Site *site, GError **error)
{
    gint64 since = search_entries_open_since(site->store, site->clock.as_of);
    g_autoptr(cJSON) names = cJSON_CreateObject();
    json_put_text(names, "repository", site->context->config->project.repository);
    json_take_text(names, "openSince", since ? moment_format(since, site->zone, "%Y-%m") : NULL);
    cJSON *states = json_put_object(names, "states");
    for (IncidentState state = 0; verdict_state_names[state]; state++)
        json_put_text(states, verdict_state_names[state], phrase_state(state));
    /* These have a page even if they never failed. */
    cJSON *pages = json_put_array(names, "pages");
    StatusContext context = page_status_context(site);
    EACH (const BuilderState, state, site->builders) {
        g_autofree char *path = site_path_builder(state->name);
        g_autofree char *status = builder_status_brief(&context, state);
        if (page_shows_everything(site))
            append_page(pages, "Builder", state->name, status, path);
    }
    return write_call(site, "search/names.js", "addNames", names, error);
}

gboolean search_write_page(Site *site, GError **error)
{
    cJSON *model = cJSON_CreateObject();
    cJSON *recent = list_scripts(site, WINDOW_ALL, parts_month, MONTH_SCRIPT);
    json_put(model, "recent_scripts", recent);
    cJSON *older = json_put_array(model, "older_scripts");
    for (int count = cJSON_GetArraySize(recent); count > RECENT_MONTHS; count--)
        cJSON_AddItemToArray(older, cJSON_DetachItemFromArray(recent, 0));
    return page_write(site, &(Page){"search.html", "search.html", "Search", "in_search"}, model,
                      error) &&
           write_names(site, error);
}
