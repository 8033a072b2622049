#include "site/search.h"

#include "base/list.h"
#include "base/text.h"
#include "model/site_path.h"
#include "store/builds.h"
#include "store/queries.h"
#include "store/revisions.h"
#include "store/search_entries.h"
#include "view/links.h"
#include "view/privacy.h"

#include <string.h>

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

/* Takes `href`. `detail` is a PR's title or an author's login, and may be NULL. */
static void append_page(cJSON *pages, const char *kind, const char *name, const char *detail,
                        char *href)
{
    const char *texts[] = {kind, name, detail ? detail : "", href};
    cJSON_AddItemToArray(pages, cJSON_CreateStringArray(texts, G_N_ELEMENTS(texts)));
    g_free(href);
}

static gboolean is_new_page(DayIndex *index, const char *kind, const char *key)
{
    return g_hash_table_add(index->listed_pages, g_strconcat(kind, " ", key, NULL));
}

static const char *name_of(const Person *person)
{
    return person->name ? person->name : person->login;
}

static void add_pages(DayIndex *index, const SearchEntry *entry)
{
    const char *builder = entry->report->builder;
    if (is_new_page(index, "Builder", builder))
        append_page(index->pages, "Builder", builder, NULL, site_path_builder(builder));
    EACH (const Pull, pull, entry->changes) {
        g_autofree char *name = pull_name(pull);
        const char *author = pull->author_key;
        if (pull->number && is_new_page(index, "PR", name))
            append_page(index->pages, "PR", name, pull->title, site_path_pull(pull));
        if (!author || !is_new_page(index, "Author", author))
            continue;
        /* The key may be a login that only the author's other PRs have told. */
        const char *shown = name_of(pull->author) ? name_of(pull->author) : author;
        const char *login = g_str_equal(shown, author) ? NULL : author;
        append_page(index->pages, "Author", shown,
                    pull->author->login ? pull->author->login : login, site_path_author(author));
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
    Report report = *entry->report;
    report.pr = pull ? pull->number : 0;
    report.repository = pull ? pull->repository : NULL;
    g_string_append_c(index->rows, '[');
    put_field(index, entry->incident);
    take_field(index, links_report_href(&report, site->zone));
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
    put_field(index, report.builder);
    put_field(index, report.worker);
    put_field(index, entry->tests);
    put_field(index, entry->messages);
    put_field(index, entry->ids);
    put_field(index, entry->commits);
    put_field(index, report.url);
    g_string_append(index->rows, "],\n");
    add_pages(index, entry);
}

static char *key_of(const Report *report, const char *incident)
{
    return g_strdup_printf("%" G_GINT64_FORMAT " %s", report->serial, incident);
}

/* Returns the keys of the failures in `span` that the site's filter chooses. */
static GHashTable *choose_failures(const Site *site, const Window *span)
{
    Store *store = site->context->store;
    GHashTable *chosen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Selection) selection = selection_new(store, &site->window, site->clock.as_of);
    selection_read(selection, queries_for_filter(store, span, site->filter), NULL);
    EACH (const Failure, failure, selection->failures)
        EACH (const Report, report, failure->reports)
            if (digest_match(site->filter, report, failure) != CHOICE_SKIP)
                g_hash_table_add(chosen, key_of(report, failure_incident(failure)->id));
    return chosen;
}

static char *print_masked(cJSON *model)
{
    privacy_mask(model);
    return json_print(model, FALSE);
}

/* The spans below are days or months of the site's zone, cut to the site's window. */
typedef Window (*SpanAt)(const Site *site, gint64 moment);

static Window in_window(const Site *site, gint64 since, gint64 until)
{
    return (Window){MAX(since, site->window.since), MIN(until, window_end(&site->window)), FALSE};
}

static Window day_at(const Site *site, gint64 moment)
{
    return in_window(site, moment_on_day(moment, site->zone, 0, 0),
                     moment_on_day(moment, site->zone, 1, 0));
}

static Window month_at(const Site *site, gint64 moment)
{
    g_autoptr(GDateTime) local = moment_local(moment, site->zone);
    int day = g_date_time_get_day_of_month(local);
    int days = g_date_get_days_in_month(g_date_time_get_month(local), g_date_time_get_year(local));
    return in_window(site, moment_on_day(moment, site->zone, 1 - day, 0),
                     moment_on_day(moment, site->zone, 1 + days - day, 0));
}

/* The time (gint64) of the first report of each day or month in `span`. */
static GArray *first_reports(const Site *site, Window span, SpanAt span_at)
{
    GArray *times = g_array_new(FALSE, FALSE, sizeof(gint64));
    Store *store = site->context->store;
    for (gint64 time = queries_next_time(store, span.since);
         time < window_end(&span) && !store_has_failed(store);
         time = queries_next_time(store, MAX(span_at(site, time).until, time + 1)))
        g_array_append_val(times, time);
    return times;
}

static gboolean write_day(Site *site, gint64 moment, GError **error)
{
    Window day = day_at(site, moment);
    g_autofree char *path = moment_format(moment, site->zone, DAY_SCRIPT);
    if (queries_next_time(site->store, day.since) >= day.until)
        return page_remove(site, path, error);
    g_autoptr(GPtrArray) entries = search_entries_in(site->context->store, &day);
    g_autoptr(GHashTable) chosen =
        site->filter && !filter_is_empty(site->filter) ? choose_failures(site, &day) : NULL;
    g_autoptr(cJSON) model = cJSON_CreateObject();
    json_take_text(model, "day", moment_format(moment, site->zone, "%Y-%m-%d"));
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) rows = g_string_new(NULL);
    DayIndex index = {json_put_array(model, "texts"), numbers, rows, json_put_array(model, "pages"),
                      listed};
    EACH (const SearchEntry, entry, entries) {
        g_autofree char *key = chosen ? key_of(entry->report, entry->incident) : NULL;
        if (!chosen || g_hash_table_contains(chosen, key))
            add_row(&index, site, entry);
    }
    g_autofree char *printed = print_masked(model);
    g_autofree char *script = g_strconcat("addDay(", printed, ",[\n", rows->str, "]);\n", NULL);
    return store_check(site->context->store, error) && page_write_text(site, path, script, error);
}

static cJSON *list_scripts(const Site *site, const GArray *times, guint from, guint to,
                           const char *format)
{
    cJSON *paths = cJSON_CreateArray();
    for (guint i = from; i < to; i++) {
        g_autofree char *path = moment_format(g_array_index(times, gint64, i), site->zone, format);
        cJSON_AddItemToArray(paths, cJSON_CreateString(path));
    }
    return paths;
}

static gboolean write_call(Site *site, const char *path, const char *function, cJSON *argument,
                           GError **error)
{
    g_autofree char *printed = print_masked(argument);
    g_autofree char *script = g_strconcat(function, "(", printed, ");\n", NULL);
    return store_check(site->context->store, error) && page_write_text(site, path, script, error);
}

static gboolean write_month(Site *site, gint64 moment, GError **error)
{
    g_autofree char *path = moment_format(moment, site->zone, MONTH_SCRIPT);
    g_autoptr(GArray) days = first_reports(site, month_at(site, moment), day_at);
    if (!days->len)
        return page_remove(site, path, error);
    g_autoptr(cJSON) paths = list_scripts(site, days, 0, days->len, DAY_SCRIPT);
    return write_call(site, path, "addMonth", paths, error);
}

/* A time (gint64) in each day or month that the revisions above `after` concern. */
static GArray *revised_times(const Site *site, gint64 after, SpanAt span_at)
{
    if (!after)
        return first_reports(site, site->window, span_at);
    GArray *times = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GPtrArray) hours = revisions_since(site->context->store, REVISED_HOUR, after);
    EACH (const char, hour, hours) {
        /* In some zones, a day ends within an hour. */
        gint64 start = g_ascii_strtoll(hour, NULL, 10) * HOUR;
        for (gint64 time = start; time < start + HOUR; time += HOUR - 1) {
            Window span = span_at(site, time);
            if (span.since < span.until &&
                g_hash_table_add(seen, g_memdup2(&span.since, sizeof span.since)))
                g_array_append_val(times, span.since);
        }
    }
    return times;
}

static gboolean write_revised(Site *site, gint64 after, GError **error)
{
    static const struct {
        SpanAt span_at;
        gboolean (*write)(Site *site, gint64 moment, GError **error);
    } kinds[] = {{day_at, write_day}, {month_at, write_month}};
    for (gsize kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        g_autoptr(GArray) times = revised_times(site, after, kinds[kind].span_at);
        for (guint i = 0; i < times->len; i++)
            if (!kinds[kind].write(site, g_array_index(times, gint64, i), error))
                return FALSE;
    }
    return TRUE;
}

static gboolean write_names(Site *site, GError **error)
{
    Store *store = site->context->store;
    gint64 since = 0;
    g_autoptr(GPtrArray) open = search_entries_open(store, site->clock.as_of, &since);
    g_autoptr(cJSON) names = cJSON_CreateObject();
    json_put_text(names, "repository", site->context->config->project.repository);
    json_put_strings(names, "open", open);
    json_take_text(names, "openSince", since ? moment_format(since, site->zone, "%Y-%m") : NULL);
    cJSON *states = json_put_object(names, "states");
    for (IncidentState state = 0; verdict_state_names[state]; state++)
        json_put_text(states, verdict_state_names[state], phrase_state(state));
    cJSON *pages = json_put_array(names, "pages");
    g_autoptr(GPtrArray) watched =
        page_shows_everything(site) ? builds_states(store) : g_ptr_array_new();
    EACH (const BuilderState, state, watched)
        if (state->ended && build_is_watched(site->context->config->buildbot.watch, state->name))
            append_page(pages, "Builder", state->name, NULL, site_path_builder(state->name));
    return write_call(site, "search/names.js", "addNames", names, error);
}

static gboolean write_page(Site *site, GError **error)
{
    cJSON *model = cJSON_CreateObject();
    g_autoptr(GArray) months = first_reports(site, site->window, month_at);
    guint older = months->len - MIN(months->len, RECENT_MONTHS);
    json_put(model, "older_scripts", list_scripts(site, months, 0, older, MONTH_SCRIPT));
    json_put(model, "recent_scripts", list_scripts(site, months, older, months->len, MONTH_SCRIPT));
    return page_write(site, &(Page){.path = "search.html", "search.html", "Search", "in_search"},
                      model, error);
}

gboolean search_write(Site *site, gint64 after, GError **error)
{
    return write_revised(site, after, error) && write_names(site, error) && write_page(site, error);
}
