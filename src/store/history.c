#include "store/history.h"

#include "base/text.h"
#include "model/incident.h"
#include "store/dirty.h"
#include "store/sql.h"

Cause history_cause(Store *store, const char *id)
{
    g_auto(Query) row =
        sql_query(store, "SELECT kind, generic FROM causes WHERE id = ? LIMIT 1", TEXT(id));
    int kind = sql_next(&row) ? text_choice(sql_peek(&row, 0), cause_kind_names) : -1;
    return kind < 0 ? (Cause){.kind = KIND_UNKNOWN, .generic = TRUE}
                    : (Cause){.kind = kind, .generic = sql_int(&row, 1)};
}

GArray *history_reports(Store *store, const char *id, Span span)
{
    return sql_numbers(
        store,
        "WITH inside AS (SELECT report FROM causes WHERE id = ?1 AND time BETWEEN ?2 AND ?3) "
        "SELECT report FROM inside UNION SELECT serial FROM reports "
        "WHERE pr IN (SELECT pr FROM inside CROSS JOIN reports ON serial = report WHERE pr > 0) "
        "AND +time NOT BETWEEN ?2 AND ?3 "
        "AND EXISTS (SELECT 1 FROM causes WHERE report = serial AND +id = ?1)",
        TEXT(id), SPAN(span));
}

GArray *history_reports_at(Store *store, const char *id, gint64 time)
{
    return sql_numbers(store, "SELECT report FROM causes WHERE id = ? AND time = ?", TEXT(id),
                       NUMBER(time));
}

gboolean history_has_report_at(Store *store, const char *id, gint64 time)
{
    return sql_value(store, "SELECT 1 FROM causes WHERE id = ? AND time = ?", TEXT(id),
                     NUMBER(time)) != 0;
}

gint64 history_time_of_reports(Store *store, const char *id, gint64 since, int reports)
{
    return sql_value(store,
                     "SELECT coalesce((SELECT time FROM causes WHERE id = ?1 AND time >= ?2 "
                     "ORDER BY time LIMIT 1 OFFSET ?3 - 1), ?4)",
                     TEXT(id), NUMBER(since), NUMBER(reports), NUMBER(WINDOW_NO_END));
}

gint64 history_time_of_authors(Store *store, const char *id, gint64 from, gint64 to, guint authors)
{
    /* As for a flake's proof, a batch counts as an author of its own. */
#define HITS(order)                                                                                \
    "SELECT first, iif(candidates IS NULL, author, report) FROM sightings "                        \
    "LEFT JOIN pulls ON name = pull WHERE cause = ? AND first BETWEEN ? AND ? AND verdict = ? "    \
    "AND report = head AND is_proof AND NOT notable ORDER BY first " order
    g_auto(Query) row =
        sql_query(store, to < from ? HITS("DESC") : HITS("ASC"), TEXT(id), NUMBER(MIN(from, to)),
                  NUMBER(MAX(from, to)), NUMBER(VERDICT_RECURRING));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    while (sql_next(&row))
        if (*sql_peek(&row, 1) && g_hash_table_add(seen, sql_text(&row, 1)) &&
            g_hash_table_size(seen) == authors)
            return sql_number(&row, 0);
    return to;
}

Span history_whole_incidents(Store *store, const char *id, Span span)
{
    g_auto(Query) row = sql_query(
        store,
        "SELECT min(first), max(last) FROM (SELECT ?2 AS first, ?3 AS last UNION ALL "
        "SELECT first, last FROM incidents WHERE cause = ?1 AND last >= ?2 AND first <= ?3 "
        "AND verdict != ?4 UNION ALL "
        "SELECT first, time FROM causes CROSS JOIN sightings USING (report) "
        "WHERE id = ?1 AND time BETWEEN ?2 AND ?3 AND cause = ?1)",
        TEXT(id), SPAN(span), NUMBER(VERDICT_RECURRING));
    return sql_next(&row) ? (Span){sql_number(&row, 0), sql_number(&row, 1)} : span;
}

char *history_incident_of(Store *store, const char *id, gint64 serial, Span *span)
{
    g_auto(Query) row = sql_query(
        store,
        "SELECT id, incidents.first, last FROM sightings CROSS JOIN incidents ON id = incident "
        "WHERE report = ? AND sightings.cause = ? AND sightings.verdict != ?",
        NUMBER(serial), TEXT(id), NUMBER(VERDICT_RECURRING));
    if (!sql_next(&row))
        return NULL;
    *span = (Span){sql_number(&row, 1), sql_number(&row, 2)};
    return sql_text(&row, 0);
}

gint64 history_first_candidate(Store *store, const char *id, Span span)
{
    return sql_value(
        store,
        "SELECT min(?2, coalesce(min(changes.time), ?2)) FROM causes "
        "CROSS JOIN episodes ON episodes.report = causes.report AND cause = id CROSS JOIN reports ON serial = causes.report "
        "CROSS JOIN changes ON changes.position = base + 1 "
        "WHERE causes.id = ?1 AND causes.time BETWEEN ?2 AND ?3 AND base > 0 "
        "AND built - base <= ?4",
        TEXT(id), SPAN(span), NUMBER(REPORT_RANGE_MAX));
}

#define BEFORE " FROM sightings WHERE cause = ?1 AND first >= ?2 AND first < ?4"
#define AFTER " FROM sightings WHERE cause = ?1 AND first > ?5 AND first <= ?3"

GArray *history_sample(Store *store, const char *id, Span outer, Span inner)
{
    return sql_numbers(store,
                       "SELECT report FROM sightings WHERE cause = ?1 AND first IN ("
                       "SELECT first" BEFORE " AND notable UNION SELECT first" AFTER " AND notable "
                       "UNION SELECT max(first)" BEFORE " AND NOT notable GROUP BY builder "
                       "UNION SELECT min(first)" AFTER " AND NOT notable GROUP BY builder)",
                       TEXT(id), SPAN(outer), SPAN(inner));
}

char *history_describe_sample(Store *store, const char *id, Span span)
{
    g_auto(Query) row = sql_query(
        store,
        "SELECT group_concat(DISTINCT iif(notable, head || ' ' || coalesce(width, 0), builder) "
        "|| ' ' || flake_end) "
        "FROM sightings WHERE cause = ? AND first BETWEEN ? AND ?",
        TEXT(id), SPAN(span));
    return g_strdup(sql_next(&row) ? sql_peek(&row, 0) : "");
}

void history_mark_notable(Store *store, const char *id, Span outer, Span inner)
{
    sql_run(store,
            "INSERT OR IGNORE INTO dirty SELECT ?6, cause, first, 0" BEFORE " AND notable "
            "UNION SELECT ?6, cause, first, 0" AFTER " AND notable",
            TEXT(id), SPAN(outer), SPAN(inner), NUMBER(DIRTY_CAUSE));
}

void history_mark_since(Store *store, const char *id, gint64 since, Span inner)
{
    sql_run(store,
            "INSERT OR IGNORE INTO dirty SELECT ?, id, time, 0 FROM causes "
            "WHERE id = ? AND time >= ? AND time NOT BETWEEN ? AND ?",
            NUMBER(DIRTY_CAUSE), TEXT(id), NUMBER(since), SPAN(inner));
}

GArray *history_of_pull(Store *store, const char *id, const char *pull)
{
    return sql_numbers(store,
                       "SELECT report FROM sightings WHERE pull = ? AND pull != '' AND +cause = ?",
                       TEXT(pull), TEXT(id));
}

/* Each step crosses up to EVIDENCE_REACH, so a long series takes few. */
Span history_series(Store *store, const char *id, gint64 time)
{
    Span series = {time, time};
    for (gint64 earlier;
         (earlier = sql_value(store,
                              "SELECT min(time) FROM causes WHERE id = ?1 AND time >= ?2 - ?3 "
                              "AND time < ?2",
                              TEXT(id), NUMBER(series.first), NUMBER(EVIDENCE_REACH)));)
        series.first = earlier;
    for (gint64 later;
         (later = sql_value(store,
                            "SELECT max(time) FROM causes WHERE id = ?1 AND time <= ?2 + ?3 "
                            "AND time > ?2",
                            TEXT(id), NUMBER(series.last), NUMBER(EVIDENCE_REACH)));)
        series.last = later;
    gint64 deleted = sql_value(
        store,
        "SELECT first FROM deleted_series WHERE cause = ?1 AND first < ?2 AND last >= ?2 - ?3",
        TEXT(id), NUMBER(series.first), NUMBER(EVIDENCE_REACH));
    series.first = deleted ? deleted : series.first;
    return series;
}
