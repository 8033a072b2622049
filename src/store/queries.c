#include "store/queries.h"

#include "base/list.h"
#include "base/text.h"
#include "model/incident.h"
#include "store/sql.h"

#include <string.h>

#define WINDOW(window) NUMBER((window)->since), NUMBER(window_end(window))
#define BY_TIME " ORDER BY time, builder, number, master"
#define BY_PULL(reports)                                                                           \
    "SELECT report FROM failures WHERE report IN (" reports ") AND position = 0 "                  \
    "ORDER BY min(time) OVER (PARTITION BY iif(pull = '', report, pull)), pull, time"
#define OF_BREAKAGES(condition)                                                                    \
    "SELECT report FROM sightings WHERE incident IN (SELECT id FROM incidents WHERE " condition ")"

GArray *queries_in_window(Store *store, const Window *window)
{
    return queries_for_filter(store, window, NULL);
}

static gboolean has_only_whole_numbers(const GPtrArray *patterns)
{
    EACH (const char, pattern, patterns)
        if (strpbrk(pattern, "*?"))
            return FALSE;
    return patterns->len > 0;
}

static gboolean allows(const Filter *filter, FilterKey key, const char *value)
{
    if (!filter || !filter_has(filter, key))
        return TRUE;
    EACH (const char, pattern, filter->values[key])
        if (text_matches(pattern, value))
            return TRUE;
    return FALSE;
}

static Query select_candidates(Store *store, const Window *window, const Filter *filter)
{
    if (!filter || !has_only_whole_numbers(filter->values[FILTER_PR]))
        return sql_query(
            store,
            "SELECT serial, builder, worker FROM reports WHERE time >= ? AND time < ?" BY_TIME,
            WINDOW(window));
    g_autofree char *numbers = list_join(filter->values[FILTER_PR], "\",\"");
    /* A batch matches the PRs of its culprit and of its suspects. */
    return sql_query(
        store,
        "WITH wanted (pr, name) AS (SELECT value, '#' || value FROM json_each('[\"' || ?3 || '\"]')) "
        "SELECT serial, builder, worker FROM reports WHERE +time >= ?1 AND +time < ?2 AND serial IN "
        "(SELECT serial FROM reports WHERE pr IN (SELECT CAST(pr AS INTEGER) FROM wanted) "
        "UNION SELECT report FROM sightings WHERE pull IN (SELECT name FROM wanted) AND pull != '' "
        "UNION SELECT other.report FROM suspects CROSS JOIN sightings AS own USING (report, cause) "
        "CROSS JOIN sightings AS other USING (cause, first) "
        "WHERE suspects.pull IN (SELECT name FROM wanted))" BY_TIME,
        WINDOW(window), TEXT(numbers));
}

GArray *queries_for_filter(Store *store, const Window *window, const Filter *filter)
{
    GArray *serials = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_auto(Query) row = select_candidates(store, window, filter);
    while (sql_next(&row))
        if (allows(filter, FILTER_BUILDER, sql_peek(&row, 1)) &&
            allows(filter, FILTER_WORKER, sql_peek(&row, 2)))
            g_array_append_vals(serials, &(gint64){sql_number(&row, 0)}, 1);
    return serials;
}

GArray *queries_stored_after(Store *store, gint64 after, const Window *span)
{
    return sql_numbers(store,
                       "SELECT serial FROM reports WHERE serial > ? AND +time >= ? AND +time < ?",
                       NUMBER(after), WINDOW(span));
}

GArray *queries_of_pull(Store *store, const char *name)
{
    return sql_numbers(store, "SELECT report FROM failures WHERE pull = ?", TEXT(name));
}

GArray *queries_of_cause(Store *store, const char *id)
{
    return sql_numbers(store,
                       BY_PULL("SELECT report FROM causes WHERE id = ?1 "
                               "UNION SELECT report FROM former_ids WHERE id = ?1"),
                       TEXT(id));
}

GArray *queries_of_incident(Store *store, const char *id)
{
    return sql_numbers(store, BY_PULL("SELECT report FROM sightings WHERE incident = ?"), TEXT(id));
}

GArray *queries_of_build(Store *store, const char *url)
{
    gint64 number = 0;
    g_autofree char *builder = NULL;
    g_autofree char *plain = report_parse_url(url, &builder, &number);
    g_autofree char *master = plain ? report_master(plain) : NULL;
    return sql_numbers(store,
                       "SELECT serial FROM reports WHERE master = ?1 AND number = ?2 "
                       "AND (builder = ?3 OR instr(url, 'builders/' || ?3 || '/builds/'))",
                       TEXT(master), NUMBER(number), TEXT(builder));
}

GArray *queries_open_or_red(Store *store, gint64 as_of)
{
    return sql_numbers(store,
                       OF_BREAKAGES("last >= ?1 AND state = ?2 AND verdict < ?3 "
                                    "UNION SELECT id FROM incidents WHERE red AND verdict < ?3"),
                       NUMBER(as_of - INCIDENT_STALE_AFTER), NUMBER(STATE_OPEN),
                       NUMBER(VERDICT_RECURRING));
}

GArray *queries_closed_of(Store *store, int pr)
{
    return sql_numbers(store, OF_BREAKAGES("culprit = '#' || ? AND closed_by NOT NULL"),
                       NUMBER(pr));
}

GArray *queries_unclosed_at(Store *store, gint64 time, const Window *span)
{
    return sql_numbers(
        store,
        OF_BREAKAGES("last >= ?1 AND first < ?2 AND began <= ?3 AND verdict < ?4 AND "
                     "NOT EXISTS (SELECT 1 FROM commits WHERE sha = closed_by "
                     "AND time <= ?3)"),
        WINDOW(span), NUMBER(time), NUMBER(VERDICT_RECURRING));
}

gboolean queries_share_pull(Store *store, gint64 first, gint64 second)
{
    return sql_value(store,
                     "SELECT 1 FROM failures AS a CROSS JOIN failures AS b ON +b.pull = a.pull "
                     "WHERE a.report = ? AND b.report = ? AND a.pull != ''",
                     NUMBER(first), NUMBER(second)) != 0;
}

gint64 queries_next_time(Store *store, gint64 since)
{
    return sql_value(store, "SELECT coalesce(min(time), ?2) FROM reports WHERE time >= ?1",
                     NUMBER(since), NUMBER(WINDOW_NO_END));
}

gint64 queries_last_read(Store *store)
{
    return sql_value(store,
                     "SELECT max(time) FROM (SELECT last_read AS time FROM sources "
                     "UNION ALL SELECT answered FROM watch_cursors)",
                     NO_VALUES);
}

gint64 queries_latest_time(Store *store)
{
    gint64 evidence =
        sql_value(store,
                  "SELECT max(time) FROM (SELECT max(time) AS time FROM reports "
                  "UNION ALL SELECT max(time) FROM commits UNION ALL SELECT max(time) FROM notes)",
                  NO_VALUES);
    return MAX(evidence, queries_last_read(store));
}
