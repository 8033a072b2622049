#include "store/alerts.h"

#include "base/list.h"
#include "base/moment.h"
#include "model/verdict.h"
#include "store/revisions.h"
#include "store/sql.h"

#define FOLLOW_UP_LIMIT WEEK
#define RECORD_LIMIT (60 * DAY)
#define SEARCHED "alerts searched"

void alerts_record_free(AlertRecord *record)
{
    g_free(record->topic);
    g_free(record->cause);
    g_free(record->incident);
    g_free(record->message_id);
    g_free(record->subject);
    g_free(record);
}

GPtrArray *alerts_of(Store *store, gint64 recipient)
{
    GPtrArray *records = list_new(alerts_record_free);
    g_auto(Query) row = sql_query(
        store,
        "SELECT id, kind, topic, made, report, cause, message_id, subject, is_open, coalesce("
        "(SELECT incident FROM sightings WHERE report = alerts.report AND cause = alerts.cause), "
        "(SELECT incident FROM causes CROSS JOIN sightings ON sightings.report = causes.report "
        "AND cause = causes.id WHERE causes.report = alerts.report AND position = 0)) "
        "FROM alerts WHERE recipient = ? ORDER BY id",
        NUMBER(recipient));
    while (sql_next(&row)) {
        AlertRecord record = {.id = sql_number(&row, 0),
                              .kind = sql_int(&row, 1),
                              .topic = sql_text(&row, 2),
                              .made = sql_number(&row, 3),
                              .report = sql_number(&row, 4),
                              .cause = sql_text(&row, 5),
                              .message_id = sql_text(&row, 6),
                              .subject = sql_text(&row, 7),
                              .is_open = sql_int(&row, 8),
                              .incident = sql_text(&row, 9)};
        g_ptr_array_add(records, g_memdup2(&record, sizeof record));
    }
    return records;
}

void alerts_put(Store *store, gint64 recipient, const AlertRecord *record)
{
    sql_run(store, "REPLACE INTO alerts VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            NUMBER(record->id), NUMBER(recipient), NUMBER(record->kind), TEXT(record->topic),
            NUMBER(record->made), NUMBER(record->report), TEXT(record->cause),
            TEXT(record->message_id), TEXT(record->subject), NUMBER(record->is_open));
}

AlertSearch alerts_last_search(Store *store)
{
    g_autofree char *text = store_get(store, SEARCHED);
    char *rest = text;
    gint64 revision = text ? g_ascii_strtoll(text, &rest, 10) : 0;
    return (AlertSearch){revision, text ? g_ascii_strtoll(rest, NULL, 10) : 0};
}

void alerts_forget_search(Store *store)
{
    sql_run(store, "DELETE FROM meta WHERE name = '" SEARCHED "'", NO_VALUES);
}

void alerts_begin_search(Store *store, gint64 now)
{
    store_set(store, SEARCHED, "0 0");
    sql_run(store, "DELETE FROM alerts WHERE made < ?", NUMBER(now - RECORD_LIMIT));
    sql_run(store, "UPDATE alerts SET is_open = 0 WHERE is_open AND made < ?",
            NUMBER(now - FOLLOW_UP_LIMIT));
    sql_run(store, "DELETE FROM arrivals WHERE time < ?", NUMBER(now - RECORD_LIMIT));
    sql_run(store,
            "INSERT OR IGNORE INTO arrivals SELECT serial, ? FROM reports "
            "ORDER BY serial DESC LIMIT 1",
            NUMBER(now));
}

void alerts_end_search(Store *store, const AlertSearch *search)
{
    sql_run(store, "UPDATE meta SET value = ? || ' ' || ? WHERE name = '" SEARCHED "'",
            NUMBER(search->revision), NUMBER(search->time));
}

#define REVISED(id)                                                                                \
    "EXISTS (SELECT 1 FROM revisions WHERE kind = ?1 AND name = " id " AND revision > ?2)"

GPtrArray *alerts_urgent_incidents(Store *store, gint64 after, gint64 now, gint64 max_age)
{
    return sql_texts(
        store,
        "SELECT id FROM incidents WHERE last >= ?3 - ?4 AND state = ?5 "
        "AND verdict IN (?6, ?7) AND " REVISED(
            "id") " AND first + ?4 >= "
                  "coalesce((SELECT time FROM arrivals WHERE serial >= (SELECT min(report) "
                  "FROM sightings WHERE incident = id) ORDER BY serial LIMIT 1), 0)",
        NUMBER(REVISED_INCIDENT), NUMBER(after), NUMBER(now), NUMBER(max_age), NUMBER(STATE_OPEN),
        NUMBER(VERDICT_LIKELY), NUMBER(VERDICT_MACHINE));
}

/* An incident can also decide the failure of a PR's report that does not show its cause. */
#define REPORTS_OF(incidents)                                                                      \
    "SELECT report FROM sightings WHERE incident IN (" incidents ") UNION "                        \
    "SELECT report FROM failures WHERE +incident IN (" incidents ") AND pull IN "                  \
    "(SELECT nullif(pull, '') FROM sightings WHERE incident IN (" incidents "))"

GArray *alerts_reports_of(Store *store, const char *incident)
{
    return sql_numbers(store, REPORTS_OF("?1"), TEXT(incident));
}

GArray *alerts_awaited_reports(Store *store, gint64 after)
{
    /* A topic has only the start of a direct push's SHA. */
    // clang-format off
    return sql_numbers(store,
        "WITH awaited AS (SELECT DISTINCT report, coalesce(topic, culprit) AS topic FROM alerts "
        "  CROSS JOIN sightings USING (report) CROSS JOIN incidents ON incidents.id = incident "
        "  WHERE is_open AND " REVISED("incident") "), "
        "others AS (SELECT id FROM awaited CROSS JOIN incidents "
        "  ON culprit >= topic AND culprit < topic || 'g' WHERE state = ?3) "
        "SELECT report FROM awaited UNION " REPORTS_OF("SELECT id FROM others"),
        NUMBER(REVISED_INCIDENT), NUMBER(after), NUMBER(STATE_OPEN));
    // clang-format on
}
