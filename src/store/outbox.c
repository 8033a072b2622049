#include "store/outbox.h"

#include "base/list.h"
#include "base/moment.h"
#include "store/sql.h"

static void entry_free(OutboxEntry *entry)
{
    g_free(entry->address);
    g_free(entry->message_id);
    g_free(entry->problem);
    g_free(entry);
}

void outbox_add(Store *store, gint64 recipient, const char *address, const char *message_id,
                const char *mail, gint64 now)
{
    sql_run(store,
            "INSERT INTO outbox (recipient, address, message_id, made, next_try) "
            "VALUES (nullif(?, 0), ?, ?, ?, 0)",
            NUMBER(recipient), TEXT(address), TEXT(message_id), NUMBER(now));
    sql_run(store, "INSERT INTO outbox_mails VALUES (last_insert_rowid(), ?)", TEXT(mail));
}

void outbox_add_alert(Store *store, gint64 recipient, const char *address, const char *message_id,
                      const char *mail, const char *follows, gint64 now)
{
    outbox_add(store, recipient, address, message_id, mail, now);
    sql_run(store, "UPDATE outbox SET is_alert = 1, follows = ? WHERE id = last_insert_rowid()",
            TEXT(follows));
}

gboolean outbox_has_edition(Store *store, gint64 recipient)
{
    return sql_value(
               store,
               "SELECT count(*) FROM outbox WHERE recipient = ? AND NOT is_alert AND refused != ?",
               NUMBER(recipient), NUMBER(OUTBOX_TEXT_REFUSED)) > 0;
}

gboolean outbox_must_wait(Store *store, const OutboxEntry *entry)
{
    return sql_value(store,
                     "SELECT count(*) FROM outbox AS later JOIN outbox AS first USING (recipient) "
                     "WHERE later.id = ? AND first.message_id = later.follows",
                     NUMBER(entry->id)) > 0;
}

GPtrArray *outbox_list(Store *store)
{
    GPtrArray *all = list_new(entry_free);
    g_auto(Query) row = sql_query(
        store,
        "SELECT outbox.id, recipient, is_list, outbox.address, message_id, made, next_try, attempts, doubts, "
        "refused, problem, is_alert FROM outbox LEFT JOIN recipients ON recipients.id = recipient "
        "ORDER BY attempts, outbox.id",
        NO_VALUES);
    while (sql_next(&row)) {
        OutboxEntry entry = {sql_number(&row, 0),
                             sql_number(&row, 1),
                             sql_int(&row, 2),
                             sql_int(&row, 11),
                             g_strdup(sql_peek(&row, 3)),
                             g_strdup(sql_peek(&row, 4)),
                             sql_number(&row, 5),
                             sql_number(&row, 6),
                             sql_int(&row, 7),
                             sql_int(&row, 8),
                             sql_int(&row, 9),
                             sql_text(&row, 10)};
        g_ptr_array_add(all, g_memdup2(&entry, sizeof entry));
    }
    return all;
}

char *outbox_mail(Store *store, const OutboxEntry *entry)
{
    g_auto(Query) row =
        sql_query(store, "SELECT mail FROM outbox_mails WHERE id = ?", NUMBER(entry->id));
    return sql_next(&row) ? sql_text(&row, 0) : NULL;
}

void outbox_update(Store *store, const OutboxEntry *entry)
{
    sql_run(
        store,
        "UPDATE outbox SET next_try = ?, attempts = ?, doubts = ?, refused = ?, problem = ? WHERE id = ?",
        NUMBER(entry->next_try), NUMBER(entry->attempts), NUMBER(entry->doubts),
        NUMBER(entry->refused), TEXT(entry->problem), NUMBER(entry->id));
}

void outbox_mark_sent(Store *store, const OutboxEntry *entry, gboolean in_doubt, gint64 now)
{
    sql_run(store, "REPLACE INTO sent (message_id, address, time, in_doubt) VALUES (?, ?, ?, ?)",
            TEXT(entry->message_id), TEXT(entry->address), NUMBER(now), NUMBER(in_doubt));
    if (!entry->is_alert)
        sql_run(store, "UPDATE recipients SET last_sent = ? WHERE id = ?", NUMBER(now),
                NUMBER(entry->recipient));
    sql_run(store, "DELETE FROM outbox WHERE id = ?", NUMBER(entry->id));
}

void outbox_withdraw(Store *store, const char *message_id)
{
    sql_run(store, "DELETE FROM outbox WHERE message_id = ?", TEXT(message_id));
    sql_run(store, "DELETE FROM alerts WHERE message_id = ?", TEXT(message_id));
}

char *outbox_sent_to(Store *store, const char *message_id)
{
    g_auto(Query) row = sql_query(store,
                                  "SELECT address FROM sent WHERE message_id = ?1 "
                                  "UNION ALL SELECT address FROM outbox WHERE message_id = ?1",
                                  TEXT(message_id));
    return sql_next(&row) ? sql_text(&row, 0) : NULL;
}

GPtrArray *outbox_sent_near(Store *store, const char *address, gint64 time)
{
    return sql_texts(
        store,
        "SELECT message_id FROM sent WHERE address = ?1 AND time = "
        "(SELECT time FROM sent WHERE address = ?1 AND time BETWEEN ?2 - ?3 AND ?2 + ?3 "
        "ORDER BY abs(time - ?2), time LIMIT 1)",
        TEXT(address), NUMBER(time), NUMBER(WEEK));
}

GPtrArray *outbox_given_up(Store *store)
{
    return sql_texts(
        store, "SELECT address || ' <' || message_id || '>' FROM sent WHERE in_doubt ORDER BY time",
        NO_VALUES);
}
