#include "store/site_rows.h"

#include "base/list.h"
#include "model/incident.h"
#include "store/site_cause.h"

#include <stdlib.h>

/* The numbers of model/verdict.h, spelled out so that each query has the same parameters. */
#define UNCLEAR "1"
#define RECURRING "3"
#define OPEN "0"
G_STATIC_ASSERT(VERDICT_UNCLEAR == 1 && VERDICT_RECURRING == 3 && STATE_OPEN == 0);

// clang-format off
#define FILED \
    "SELECT failures.report, failures.time, failures.builder, failures.pull, failures.cause, " \
    "failures.verdict, failures.incident, failures.position AS is_further FROM "
#define SUSPECTED \
    "suspects CROSS JOIN sightings AS head USING (report, cause) " \
    "CROSS JOIN sightings AS own ON (own.cause, own.first, own.head) = (head.cause, head.first, head.report) " \
    "CROSS JOIN failures ON failures.report = own.report AND deciding_cause = own.cause " \
    "AND +failures.verdict <= " UNCLEAR
#define AUTHORS_PULLS \
    "(SELECT name FROM pulls WHERE author = ?1 UNION ALL SELECT name FROM pulls " \
    "WHERE author_name = ?1 AND NOT EXISTS (SELECT 1 FROM pulls WHERE author = ?1))"
#define AUTHORS_BATCHES \
    FILED "sightings AS own CROSS JOIN failures ON failures.report = own.report " \
    "AND deciding_cause = own.cause AND +failures.pull = '' AND +failures.verdict <= " UNCLEAR \
    " WHERE own.pull IN (SELECT name FROM " AUTHORS_PULLS " WHERE NOT instr(name, '#')) " \
    "AND own.pull != '' UNION " FILED SUSPECTED " WHERE suspects.pull IN " AUTHORS_PULLS
#define OF_AUTHOR \
    FILED "failures WHERE pull IN " AUTHORS_PULLS " UNION ALL SELECT * FROM (" AUTHORS_BATCHES ")"
#define OF_CAUSE \
    "SELECT causes.report, time, builder, coalesce(" \
    "(SELECT pull FROM failures WHERE report = causes.report AND cause = id), " \
    "(SELECT pull FROM failures WHERE report = causes.report AND position = 0), '') AS pull, " \
    "cause, verdict, incident, 0 AS is_further FROM causes " \
    "CROSS JOIN sightings ON sightings.report = causes.report AND cause = id WHERE id = ?1"
#define NO_PULL \
    "SELECT report, reports.time, failures.builder, pull, cause, verdict, incident, position AS is_further " \
    "FROM reports CROSS JOIN failures ON report = serial WHERE pr = 0"
#define WITHIN(rows) "(SELECT * FROM (" rows ") WHERE time >= ?2 AND time < ?3 AND is_shown(report))"

/* The query for the scope's kind, with the scope's rows as a table between the two halves. */
// NOLINTBEGIN(bugprone-macro-parentheses): the halves are literals, which are joined
#define SCOPED(scope, before, after) \
    ((const char *const[]){ \
        [ROWS_ALL] = before WITHIN(FILED "failures") after, \
        [ROWS_NO_PULL] = before WITHIN(NO_PULL) after, \
        [ROWS_OF_BUILDER] = before WITHIN(FILED "failures WHERE builder = ?1") after, \
        [ROWS_OF_AUTHOR] = before WITHIN(OF_AUTHOR) after, \
        [ROWS_OF_CAUSE] = before WITHIN(OF_CAUSE) after, \
        [ROWS_OF_FLAKE] = before WITHIN(OF_CAUSE " AND verdict = " RECURRING) after, \
    }[(scope).kind]), TEXT((scope).name), NUMBER((scope).since), NUMBER((scope).until)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

/* Lets SCOPED expand before its result is taken apart as arguments. */
#define QUERY(...) sql_query(__VA_ARGS__)

static int compare_serials(const void *a, const void *b)
{
    return COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

static void is_shown(sqlite3_context *call, G_GNUC_UNUSED int count, sqlite3_value **arguments)
{
    const GArray *serials = sqlite3_user_data(call);
    gint64 serial = sqlite3_value_int64(arguments[0]);
    sqlite3_result_int(call,
                       !serials || (serials->len && bsearch(&serial, serials->data, serials->len,
                                                            sizeof serial, compare_serials)));
}

void site_rows_limit(Store *store, GArray *serials)
{
    if (serials)
        g_array_sort(serials, compare_serials);
    if (sqlite3_create_function(store->db, "is_shown", 1, SQLITE_UTF8, serials, is_shown, NULL,
                                NULL) != SQLITE_OK)
        sql_fail(store);
}

static void row_free(SiteRow *row)
{
    char *texts[] = {row->builder, row->url,    row->pull,    row->title,
                     row->pr_url,  row->author, row->incident};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    cause_free(row->cause);
    g_free(row);
}

GPtrArray *site_rows_newest(Store *store, RowScope scope, Verdict from, guint most, gint64 as_of)
{
    GPtrArray *rows = list_new(row_free);
    g_auto(Query) row = QUERY(
        store,
        SCOPED(
            scope,
            "SELECT serial, listed.time, reports.number, listed.builder, reports.url, coalesce(name, listed.pull), "
            "pulls.title, pulls.url, coalesce(author_name, login), listed.verdict, incident, state, "
            "red, last, is_further, " SITE_CAUSE " FROM (SELECT * FROM ",
            " WHERE +verdict >= ?4 ORDER BY time DESC, builder DESC, pull DESC, cause LIMIT ?5) "
            "AS listed CROSS JOIN reports ON serial = listed.report "
            "CROSS JOIN causes ON causes.report = serial AND +causes.id = listed.cause "
            "CROSS JOIN incidents ON incidents.id = incident "
            /* A direct push has no page, so its builds are filed with those that have no PR. */
            "LEFT JOIN pulls ON name = iif(listed.pull != '', listed.pull, (SELECT pull FROM sightings "
            "WHERE report = serial AND cause = listed.cause AND NOT instr(pull, '#') AND verdict <= " UNCLEAR
            ")) "
            "ORDER BY 2 DESC, 4 DESC, 3 DESC, 5, is_further, 6, listed.cause"),
        NUMBER(from), NUMBER(most));
    while (sql_next(&row)) {
        SiteRow read = {
            .serial = sql_number(&row, 0),
            .time = sql_number(&row, 1),
            .number = sql_number(&row, 2),
            .builder = sql_text(&row, 3),
            .url = g_strdup(sql_peek(&row, 4)),
            .pull = sql_text(&row, 5),
            .title = sql_text(&row, 6),
            .pr_url = sql_text(&row, 7),
            .author = sql_text(&row, 8),
            .verdict = (guint)sql_int(&row, 9) % VERDICT_COUNT,
            .incident = sql_text(&row, 10),
            .state = incident_state_at(sql_int(&row, 11), sql_int(&row, 12), sql_number(&row, 13),
                                       as_of),
            .is_further = sql_int(&row, 14),
            .cause = site_cause_read(&row, 15),
        };
        g_ptr_array_add(rows, g_memdup2(&read, sizeof read));
    }
    return rows;
}

gint64 site_rows_first_time(Store *store, RowScope scope)
{
    return sql_first_number(
        QUERY(store, SCOPED(scope, "SELECT time FROM ", " ORDER BY time LIMIT 1")));
}

gint64 site_rows_last_time(Store *store, RowScope scope)
{
    return sql_first_number(
        QUERY(store, SCOPED(scope, "SELECT time FROM ", " ORDER BY time DESC LIMIT 1")));
}

gint64 site_rows_last_report(Store *store, RowScope scope)
{
    scope.since = site_rows_last_time(store, scope);
    return sql_first_number(QUERY(store, SCOPED(scope, "SELECT report FROM ",
                                                " AS listed CROSS JOIN reports ON serial = report "
                                                "ORDER BY listed.builder DESC, number DESC, url")));
}

static void count_verdict(Counts *counts, const Query *row, int column)
{
    counts->reports++;
    counts->verdicts[(guint)sql_int(row, column) % VERDICT_COUNT]++;
}

Counts site_rows_count(Store *store, RowScope scope)
{
    /* Counting here saves SQLite a sort. */
    Counts counts = {0};
    g_auto(Query) row =
        QUERY(store, SCOPED(scope, "SELECT verdict FROM ", " WHERE NOT is_further"));
    while (sql_next(&row))
        count_verdict(&counts, &row, 0);
    return counts;
}

RowTotals site_rows_totals(Store *store, RowScope scope)
{
    g_auto(Query) row =
        QUERY(store, SCOPED(scope,
                            "SELECT count(DISTINCT report), count(DISTINCT builder), "
                            "count(DISTINCT iif(instr(pull, '#'), pull, NULL)) FROM ",
                            ""));
    return sql_next(&row) ? (RowTotals){sql_int(&row, 0), sql_int(&row, 1), sql_int(&row, 2)}
                          : (RowTotals){0};
}

int site_rows_count_authors(Store *store, RowScope scope)
{
    return (int)sql_first_number(QUERY(store, SCOPED(scope, "SELECT count(DISTINCT author) FROM ",
                                                     " CROSS JOIN pulls ON name = pull")));
}

GArray *site_rows_times_of_author(Store *store, const char *author)
{
    return sql_numbers(store,
                       "SELECT time FROM failures WHERE pull IN " AUTHORS_PULLS
                       " AND is_shown(report) "
                       "UNION ALL SELECT time FROM (" AUTHORS_BATCHES ") WHERE is_shown(report) "
                       "ORDER BY 1 DESC",
                       TEXT(author));
}

GPtrArray *site_rows_workers(Store *store, RowScope scope)
{
    return sql_first_column(
        QUERY(store, SCOPED(scope, "SELECT worker FROM ",
                            " CROSS JOIN reports ON serial = report WHERE worker NOT NULL "
                            "GROUP BY worker ORDER BY count(*) DESC, worker")));
}

static void builder_counts_free(BuilderCounts *counts)
{
    g_free(counts->name);
    g_free(counts);
}

static int compare_builders(gconstpointer a, gconstpointer b)
{
    const BuilderCounts *first = a, *second = b;
    int order = COMPARE(second->counts.reports, first->counts.reports);
    return order ? order : g_strcmp0(first->name, second->name);
}

GPtrArray *site_rows_by_builder(Store *store, RowScope scope)
{
    GPtrArray *builders = list_new(builder_counts_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(Query) row =
        QUERY(store, SCOPED(scope, "SELECT builder, verdict FROM ", " WHERE NOT is_further"));
    while (sql_next(&row)) {
        BuilderCounts *builder = g_hash_table_lookup(by_name, sql_peek(&row, 0));
        if (!builder) {
            builder = g_memdup2(&(BuilderCounts){.name = sql_text(&row, 0)}, sizeof *builder);
            g_hash_table_insert(by_name, builder->name, builder);
            g_ptr_array_add(builders, builder);
        }
        count_verdict(&builder->counts, &row, 1);
    }
    list_sort(builders, compare_builders);
    return builders;
}

static void listed_incident_free(ListedIncident *incident)
{
    g_free(incident->id);
    g_free(incident);
}

static GPtrArray *read_incidents(Query query)
{
    g_auto(Query) row = query;
    GPtrArray *incidents = list_new(listed_incident_free);
    while (sql_next(&row)) {
        ListedIncident incident = {sql_text(&row, 0), sql_int(&row, 1)};
        g_ptr_array_add(incidents, g_memdup2(&incident, sizeof incident));
    }
    return incidents;
}

#define NEWEST_FIRST " GROUP BY incident ORDER BY max(time) DESC, incident"

GPtrArray *site_rows_breakages(Store *store, RowScope scope)
{
    return read_incidents(QUERY(store, SCOPED(scope, "SELECT incident, min(verdict) FROM ",
                                              " WHERE +verdict < " RECURRING NEWEST_FIRST)));
}

GPtrArray *site_rows_open_breakages(Store *store, const char *author, gint64 as_of)
{
#define OPEN_OR_RED                                                                                \
    "(SELECT id FROM incidents WHERE last >= ?2 AND state = " OPEN " AND +verdict < " RECURRING    \
    " UNION SELECT id FROM incidents WHERE red AND +verdict < " RECURRING ")"
    SqlValue recent = NUMBER(as_of - INCIDENT_STALE_AFTER);
    if (!author)
        return read_incidents(sql_query(
            store,
            "SELECT id, verdict FROM incidents WHERE id IN " OPEN_OR_RED " AND EXISTS (SELECT 1 "
            "FROM sightings CROSS JOIN failures USING (report, incident) "
            "WHERE sightings.incident = id AND is_shown(report)) ORDER BY NOT red, last DESC, id",
            TEXT(NULL), recent));
    gint64 since = sql_value(store, "SELECT min(first) FROM incidents WHERE id IN " OPEN_OR_RED,
                             TEXT(NULL), recent);
    return read_incidents(sql_query(store,
                                    "SELECT incident, min(verdict) FROM (" OF_AUTHOR
                                    ") WHERE time >= ?3 AND is_shown(report) "
                                    "AND +incident IN " OPEN_OR_RED NEWEST_FIRST,
                                    TEXT(author), recent, NUMBER(since ? since : WINDOW_NO_END)));
}

GArray *site_rows_without_pull(Store *store, const Window *span)
{
    return sql_numbers(store,
                       "SELECT DISTINCT report FROM failures WHERE time >= ? AND time < ? "
                       "AND NOT instr(pull, '#') AND is_shown(report)",
                       NUMBER(span->since), NUMBER(span->until));
}

gboolean site_rows_ever_without_pull(Store *store, const Window *span)
{
    return sql_value(
               store,
               "SELECT 1 FROM reports WHERE time >= ? AND time < ? AND is_shown(serial) "
               "AND (+pr = 0 OR built "
               "OR EXISTS (SELECT 1 FROM report_mails WHERE report = serial AND from_list = 0))",
               NUMBER(span->since), NUMBER(span->until)) != 0;
}

GArray *site_rows_moved_from(Store *store, const Window *span)
{
    return sql_numbers(
        store,
        "SELECT reports.time FROM former_times AS former CROSS JOIN reports ON serial = report "
        "WHERE former.time >= ?1 AND former.time < ?2 AND reports.time NOT BETWEEN ?1 AND ?2 - 1 AND is_shown(report) ORDER BY 1",
        NUMBER(span->since), NUMBER(span->until));
}

GArray *site_rows_of_pull(Store *store, const char *name)
{
    return sql_numbers(store, "SELECT report FROM failures WHERE pull = ? AND is_shown(report)",
                       TEXT(name));
}

GPtrArray *site_rows_suspecting(Store *store, const char *name)
{
    return read_incidents(sql_query(
        store,
        "SELECT incident, min(verdict) FROM (" FILED SUSPECTED " WHERE suspects.pull = ?1) "
        "WHERE is_shown(report) AND incident NOT IN (SELECT incident FROM failures WHERE pull = ?1)" NEWEST_FIRST,
        TEXT(name)));
}
