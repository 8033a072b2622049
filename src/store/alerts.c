#include "store/alerts.h"

#include "base/list.h"
#include "base/moment.h"
#include "store/sql.h"

#define FOLLOW_UP_LIMIT WEEK
#define RECORD_LIMIT (60 * DAY)

void alerts_record_free(AlertRecord *record)
{
    g_free(record->topic);
    g_free(record->cause);
    g_free(record->message_id);
    g_free(record->subject);
    g_free(record);
}

GPtrArray *alerts_of(Store *store, gint64 recipient)
{
    GPtrArray *records = list_new(alerts_record_free);
    g_auto(Query) row =
        sql_query(store,
                  "SELECT id, kind, topic, made, report, cause, message_id, subject, is_open "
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
                              .is_open = sql_int(&row, 8)};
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

gboolean alerts_search_is_due(Store *store, gint64 now)
{
    return !sql_value(store, "SELECT count(*) FROM alert_mark WHERE since <= ?1 AND ?1 < until",
                      NUMBER(now));
}

void alerts_begin_search(Store *store, gint64 now)
{
    sql_run(store, "DELETE FROM alert_mark", NO_VALUES);
    sql_run(store, "INSERT INTO alert_mark VALUES (?1, ?1)", NUMBER(now));
    sql_run(store, "DELETE FROM alerts WHERE made < ?", NUMBER(now - RECORD_LIMIT));
    sql_run(store, "UPDATE alerts SET is_open = 0 WHERE is_open AND made < ?",
            NUMBER(now - FOLLOW_UP_LIMIT));
    sql_run(store, "DELETE FROM arrivals WHERE time < ?", NUMBER(now - RECORD_LIMIT));
    sql_run(store,
            "INSERT OR IGNORE INTO arrivals SELECT serial, ? FROM reports "
            "ORDER BY serial DESC LIMIT 1",
            NUMBER(now));
}

void alerts_end_search(Store *store, gint64 until)
{
    sql_run(store, "UPDATE alert_mark SET until = ?", NUMBER(until));
}

gint64 alerts_arrival(Store *store, gint64 serial)
{
    return sql_value(store, "SELECT time FROM arrivals WHERE serial >= ? ORDER BY serial LIMIT 1",
                     NUMBER(serial));
}
