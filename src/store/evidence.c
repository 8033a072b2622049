#include "store/evidence.h"

#include "store/sql.h"

#define IN_WINDOW "SELECT serial FROM reports WHERE time >= ?1 AND time < ?2 "

static Query choose_reports(Store *store, const ReportQuery *query)
{
    SqlValue since = NUMBER(query->window.since);
    SqlValue until = NUMBER(query->before ? query->before : window_end(&query->window));
    if (query->pr)
        return sql_query(
            store,
            "SELECT serial FROM reports INDEXED BY reports_by_pr WHERE time >= ? AND time < ? AND pr = ? AND repository IS ?",
            since, until, NUMBER(query->pr), TEXT(query->repository));
    if (query->id)
        return sql_query(store,
                         IN_WINDOW "AND serial IN (SELECT report FROM causes WHERE id = ?3 "
                                   "UNION SELECT report FROM former_ids WHERE id = ?3)",
                         since, until, TEXT(query->id));
    if (query->url) {
        gint64 number = 0;
        g_autofree char *builder = NULL;
        g_autofree char *plain = report_parse_url(query->url, &builder, &number);
        g_autofree char *master = plain ? report_master(plain) : NULL;
        return sql_query(store,
                         IN_WINDOW
                         "AND master = ?3 AND number = ?4 "
                         "AND (builder = ?5 OR instr(url, 'builders/' || ?5 || '/builds/'))",
                         since, until, TEXT(master), NUMBER(number), TEXT(builder));
    }
    if (query->with_late)
        return sql_query(store,
                         IN_WINDOW "UNION ALL SELECT serial FROM reports "
                                   "WHERE serial > ?3 AND +time >= ?4 AND +time < min(?1, ?2)",
                         since, until, NUMBER(query->late_after), NUMBER(query->late_since));
    return sql_query(store, IN_WINDOW, since, until);
}

GArray *evidence_chosen(Store *store, const ReportQuery *query)
{
    return query->serials ? g_array_copy((GArray *)query->serials)
                          : sql_first_numbers(choose_reports(store, query));
}

GArray *evidence_batches_with(Store *store, int pr, gint64 until)
{
    return sql_numbers(
        store,
        "SELECT DISTINCT serial FROM commits CROSS JOIN changes USING (sha) "
        "CROSS JOIN failed_builds AS build ON build.position >= changes.position "
        "AND build.position < changes.position + ? AND base BETWEEN 1 AND changes.position - 1 "
        "CROSS JOIN reports ON serial = report "
        "WHERE commits.pr = ? AND NOT from_list AND reports.time < ?",
        NUMBER(REPORT_RANGE_MAX), NUMBER(pr), NUMBER(until));
}

GArray *evidence_recent_or_red(Store *store, gint64 since, gint64 until)
{
    return sql_numbers(store,
                       IN_WINDOW "UNION ALL SELECT serial FROM recoveries CROSS JOIN reports "
                                 "ON serial = report WHERE state = 'red' AND reports.time < ?2",
                       NUMBER(since), NUMBER(until));
}

GArray *evidence_showing(Store *store, const char *id, gint64 since, gint64 until,
                         gint64 far_enough, gint64 *series_start)
{
    GArray *serials = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_auto(Query) row = sql_query(
        store, "SELECT report, time FROM causes WHERE id = ? AND time < ? ORDER BY time DESC",
        TEXT(id), NUMBER(until));
    *series_start = since;
    while (*series_start >= far_enough && sql_next(&row)) {
        gint64 serial = sql_number(&row, 0), time = sql_number(&row, 1);
        if (time >= since)
            g_array_append_val(serials, serial);
        else if (time < *series_start - EVIDENCE_REACH)
            break;
        *series_start = time;
    }
    return serials;
}

gint64 evidence_latest_time(Store *store)
{
    return sql_value(store,
                     "SELECT max(time) FROM (SELECT max(time) AS time FROM reports "
                     "UNION ALL SELECT max(time) FROM commits "
                     "UNION ALL SELECT max(last_read) FROM sources "
                     "UNION ALL SELECT answered FROM watch_cursors)",
                     NO_VALUES);
}

gint64 evidence_next_time(Store *store, gint64 now)
{
    return sql_value(store,
                     "SELECT min(time) FROM (SELECT min(time) AS time FROM reports WHERE time > ?1 "
                     "UNION ALL SELECT min(time) FROM commits WHERE time > ?1)",
                     NUMBER(now));
}
