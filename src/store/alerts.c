#include "store/alerts.h"

#include "base/list.h"
#include "base/moment.h"
#include "model/verdict.h"
#include "store/outbox.h"
#include "store/sql.h"

#define THREAD_LIMIT (60 * DAY)
#define SEARCHED "alerts revision"
#define SEARCHED_ALL "alerts time"
#define ADOPTION "alerts adoption"

void alerts_record_free(AlertRecord *record)
{
    char *texts[] = {record->topic,  record->cause,      record->incident, record->closing,
                     record->revert, record->message_id, record->subject};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_free(record);
}

gboolean alerts_is_open(AlertWord word)
{
    return word == WORD_MAYBE || word == WORD_LIKELY;
}

/* New rules may have given the report other causes, and then its main one counts. */
#define RECORDS                                                                                    \
    "SELECT id, recipient, thread, topic, role, word, made, report, cause, coalesce("              \
    "(SELECT incident FROM sightings WHERE report = alerts.report AND cause = alerts.cause), "     \
    "(SELECT incident FROM failures WHERE report = alerts.report AND position = 0)), "             \
    "closing, revert, message_id, subject, EXISTS (SELECT 1 FROM outbox "                          \
    "WHERE recipient = alerts.recipient AND message_id = alerts.message_id AND NOT doubts) FROM alerts "

static AlertRecord *read_record(const Query *row)
{
    AlertRecord record = {
        sql_number(row, 0), sql_number(row, 1), sql_number(row, 2), sql_text(row, 3),
        sql_int(row, 4),    sql_int(row, 5),    sql_number(row, 6), sql_number(row, 7),
        sql_text(row, 8),   sql_text(row, 9),   sql_text(row, 10),  sql_text(row, 11),
        sql_text(row, 12),  sql_text(row, 13),  sql_int(row, 14),   FALSE};
    return g_memdup2(&record, sizeof record);
}

GPtrArray *alerts_of(Store *store, gint64 recipient)
{
    GPtrArray *records = list_new(alerts_record_free);
    g_auto(Query) row =
        sql_query(store, RECORDS "WHERE recipient = ? ORDER BY id", NUMBER(recipient));
    while (sql_next(&row))
        g_ptr_array_add(records, read_record(&row));
    return records;
}

void alerts_put(Store *store, const AlertRecord *record)
{
    sql_run(store, "REPLACE INTO alerts VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            NUMBER(record->id), NUMBER(record->recipient), NUMBER(record->thread),
            TEXT(record->topic), NUMBER(record->role), NUMBER(record->word), NUMBER(record->made),
            NUMBER(record->report), TEXT(record->cause), TEXT(record->closing),
            TEXT(record->revert), TEXT(record->message_id), TEXT(record->subject));
}

AlertRecord *alerts_find_mail(Store *store, const char *message_id)
{
    g_auto(Query) row = sql_query(
        store,
        RECORDS
        "WHERE id = (SELECT iif(message_id = ?1, id, (SELECT max(id) FROM alerts "
        "WHERE recipient = named.recipient AND thread = named.thread)) FROM alerts AS named "
        "WHERE ?1 IN (message_id, '" OUTBOX_THREAD_PREFIX "' || message_id))",
        TEXT(message_id));
    return sql_next(&row) ? read_record(&row) : NULL;
}

GPtrArray *alerts_last_words(const GPtrArray *records)
{
    GPtrArray *last = g_ptr_array_new();
    g_autoptr(GHashTable) threads = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = records->len; i-- > 0;) {
        AlertRecord *record = records->pdata[i];
        if (g_hash_table_add(threads, &record->thread))
            g_ptr_array_add(last, record);
    }
    return last;
}

AlertSearch alerts_last_search(Store *store)
{
    return (AlertSearch){store_get_number(store, SEARCHED), store_get_number(store, SEARCHED_ALL)};
}

void alerts_forget_search(Store *store)
{
    store_set(store, SEARCHED_ALL, NULL);
}

void alerts_begin_search(Store *store, gint64 now)
{
    store_set_number(store, SEARCHED_ALL, 0);
    sql_run(store,
            "DELETE FROM alerts WHERE (recipient, thread) IN (SELECT recipient, thread FROM alerts "
            "GROUP BY recipient, thread HAVING max(made) < ?)",
            NUMBER(now - THREAD_LIMIT));
}

void alerts_end_search(Store *store, const AlertSearch *search)
{
    store_set_number(store, SEARCHED, search->revision);
    if (store_has(store, SEARCHED_ALL)) /* or else it was forgotten during the search */
        store_set_number(store, SEARCHED_ALL, search->time);
}

gboolean alerts_need_adoption(Store *store)
{
    return store_has(store, ADOPTION);
}

void alerts_end_adoption(Store *store)
{
    store_set(store, ADOPTION, NULL);
}

GPtrArray *alerts_fresh_incidents(Store *store, gint64 since)
{
#define OPEN "SELECT id FROM incidents WHERE state = ?2 AND +verdict != ?3 AND "
    return sql_texts(
        store,
        OPEN
        "last >= ?1 UNION " OPEN "red AND red_seen >= ?1 UNION " OPEN
        "id IN (SELECT incident FROM standing_notes CROSS JOIN sightings USING (report, cause) WHERE time >= ?1)",
        NUMBER(since), NUMBER(STATE_OPEN), NUMBER(VERDICT_RECURRING));
}

GPtrArray *alerts_suspects_of(Store *store, const char *incident)
{
    return sql_texts(
        store,
        "WITH own AS (SELECT * FROM sightings WHERE incident = ?1 AND verdict <= ?2) "
        "SELECT pull FROM own WHERE pull != '' "
        "UNION SELECT suspects.pull FROM own CROSS JOIN suspects USING (report, cause) "
        "UNION SELECT culprit FROM incidents WHERE id = ?1 AND culprit NOT NULL",
        TEXT(incident), NUMBER(VERDICT_UNCLEAR));
}

GArray *alerts_reports_of(Store *store, const char *incident)
{
    return sql_numbers(store,
                       "SELECT report FROM sightings CROSS JOIN failures USING (report, incident) "
                       "WHERE incident = ? AND sightings.verdict != ?",
                       TEXT(incident), NUMBER(VERDICT_RECURRING));
}
