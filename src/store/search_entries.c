#include "store/search_entries.h"

#include "base/list.h"
#include "model/incident.h"
#include "store/reports.h"
#include "store/site_cause.h"

#define LINES(text) "group_concat(" text ", char(10))"
/* A direct push's builds are filed with those that have no PR. */
#define CHANGE "iif(filed.pull = '' AND NOT instr(seen.pull, '#'), seen.pull, filed.pull)"
#define PULL_COLUMNS "number, repository, title, author, author_name, login, resolution, name, sha"

static void entry_free(SearchEntry *entry)
{
    report_free(entry->report);
    cause_free(entry->cause);
    g_ptr_array_unref(entry->changes);
    g_ptr_array_unref(entry->names);
    char *texts[] = {entry->pull,  entry->incident, entry->commits,
                     entry->tests, entry->messages, entry->ids};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_free(entry);
}

/* Takes `row`, which has PULL_COLUMNS. */
static void read_changes(SearchEntry *entry, Query row, GString *commits)
{
    while (sql_next(&row)) {
        Pull *pull = pull_new(sql_int(&row, 0));
        pull->repository = sql_text(&row, 1);
        pull->title = sql_text(&row, 2);
        pull->author_key = sql_text(&row, 3);
        pull->author->name = sql_text(&row, 4);
        pull->author->login = sql_text(&row, 5);
        pull->outcome.resolution = sql_int(&row, 6);
        g_ptr_array_add(entry->changes, pull);
        g_ptr_array_add(entry->names, sql_text(&row, 7));
        g_string_append_printf(commits, "\n%s\n%s", sql_peek(&row, 7), sql_peek(&row, 8));
    }
    sql_close(&row);
}

static SearchEntry *read_entry(Store *store, const Query *row, gint64 as_of)
{
    Report *report = report_new();
    report->serial = sql_number(row, 0);
    report->time = sql_number(row, 1);
    report->builder = sql_text(row, 2);
    report->worker = sql_text(row, 3);
    report->number = sql_number(row, 4);
    report->url = sql_text(row, 5);
    reports_read_people(store, report);
    SearchEntry entry = {
        .report = report,
        .pull = sql_text(row, 6),
        .verdict = sql_int(row, 7),
        .incident = sql_text(row, 8),
        .is_breakage = sql_int(row, 9) < VERDICT_RECURRING,
        .state = incident_state_at(sql_int(row, 10), sql_int(row, 11), sql_number(row, 12), as_of),
        .tests = sql_text(row, 13),
        .messages = sql_text(row, 14),
        .ids = sql_text(row, 15),
        .cause = site_cause_read(row, 18),
        .changes = list_new(pull_free),
        .names = list_new(g_free)};
    GString *commits = g_string_new(sql_peek(row, 16));
    read_changes(&entry,
                 *entry.pull
                     ? sql_query(store, "SELECT " PULL_COLUMNS " FROM pulls WHERE name = ?",
                                 TEXT(entry.pull))
                     : sql_query(store,
                                 "SELECT " PULL_COLUMNS " FROM suspects CROSS JOIN pulls "
                                 "ON name = pull WHERE report = ? AND cause = ? ORDER BY position",
                                 NUMBER(sql_number(row, 17)), TEXT(entry.cause->id)),
                 commits);
    entry.commits = g_string_free(commits, FALSE);
    return g_memdup2(&entry, sizeof entry);
}

GPtrArray *search_entries_in(Store *store, const Window *span, gint64 as_of)
{
    // clang-format off
    g_auto(Query) row = sql_query(store,
        "SELECT serial, reports.time, reports.builder, worker, number, url, "
        CHANGE ", filed.verdict, filed.incident, incidents.verdict, state, red, last, "
        "(SELECT " LINES("test") " FROM causes WHERE report = serial), "
        "(SELECT " LINES("summary || coalesce(char(10) || file, '')")
        " FROM causes WHERE report = serial), "
        "(SELECT " LINES("id") " FROM ("
        "  SELECT cause AS id FROM sightings WHERE report = serial"
        "  UNION SELECT incident FROM sightings WHERE report = serial"
        "  UNION SELECT id FROM former_ids WHERE report = serial"
        "  UNION SELECT id FROM incident_ids WHERE report = serial)), "
        "(SELECT " LINES("sha || iif(pr, char(10) || '#' || pr, '')") " FROM ("
        "  SELECT sha, pr FROM links WHERE pull = " CHANGE " AND resolution != ?3"
        "  UNION ALL SELECT sha, pr FROM commits WHERE sha = closed_by)), "
        "head, " SITE_CAUSE " "
        "FROM reports CROSS JOIN failures AS filed ON filed.report = serial "
        "CROSS JOIN incidents ON incidents.id = filed.incident "
        "CROSS JOIN sightings AS seen ON seen.report = deciding_report AND seen.cause = deciding_cause "
        "CROSS JOIN causes ON causes.report = deciding_report AND +causes.id = deciding_cause "
        "WHERE reports.time >= ?1 AND reports.time < ?2 AND is_shown(serial) "
        "ORDER BY reports.time, reports.builder, number, master, filed.position",
        NUMBER(span->since), NUMBER(window_end(span)), NUMBER(RESOLUTION_UNRESOLVED));
    // clang-format on
    GPtrArray *entries = list_new(entry_free);
    while (sql_next(&row))
        g_ptr_array_add(entries, read_entry(store, &row, as_of));
    return entries;
}

gint64 search_entries_open_since(Store *store, gint64 as_of)
{
    return sql_value(
        store,
        "SELECT min(first) FROM incidents WHERE state = ?1 AND verdict < ?2 AND rowid IN "
        "(SELECT rowid FROM incidents WHERE last >= ?3 "
        "UNION ALL SELECT rowid FROM incidents WHERE red)",
        NUMBER(STATE_OPEN), NUMBER(VERDICT_RECURRING), NUMBER(as_of - INCIDENT_STALE_AFTER));
}
