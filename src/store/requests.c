#include "store/requests.h"

#include "base/list.h"
#include "store/preference_columns.h"

#define FIRST_PREFERENCE_COLUMN 4

gint64 requests_add(Store *store, const char *address, const GPtrArray *changes, gint64 expires)
{
    gint64 request =
        sql_value(store, "INSERT INTO requests (address, expires) VALUES (?, ?) RETURNING id",
                  TEXT(address), NUMBER(expires));
    for (guint i = 0; i < changes->len; i++) {
        const Change *change = changes->pdata[i];
        g_autofree char *options = change->filter ? filter_to_options(change->filter) : NULL;
        g_auto(PreferenceColumns) columns = preference_columns_of(&change->preferences);
        sql_run(store, "INSERT INTO request_changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                NUMBER(request), NUMBER(i), NUMBER(change->removes), NUMBER(change->rule),
                TEXT(options), PREFERENCE_VALUES(columns), NUMBER(change->alert));
    }
    return request;
}

char *requests_address(Store *store, gint64 request)
{
    g_auto(Query) row =
        sql_query(store, "SELECT address FROM requests WHERE id = ?", NUMBER(request));
    return sql_next(&row) ? sql_text(&row, 0) : NULL;
}

GPtrArray *requests_changes(Store *store, gint64 request)
{
    GPtrArray *changes = list_new(change_free);
    g_auto(Query) row =
        sql_query(store,
                  "SELECT removes, rule, filter, alert, format, every, at, timezone "
                  "FROM request_changes WHERE request = ? ORDER BY position",
                  NUMBER(request));
    while (sql_next(&row)) {
        g_autoptr(Change) change = change_new();
        g_autofree char *options = sql_text(&row, 2);
        change->removes = sql_int(&row, 0);
        change->rule = sql_int(&row, 1);
        change->filter = options ? filter_parse(options, NULL) : NULL;
        change->alert = sql_int(&row, 3);
        preference_columns_read(&row, FIRST_PREFERENCE_COLUMN, &change->preferences);
        if (change->filter || !options) /* a lost filter must not come to mean "everything" */
            g_ptr_array_add(changes, g_steal_pointer(&change));
    }
    return changes;
}

void requests_confirm(Store *store, gint64 request)
{
    sql_run(store,
            "UPDATE replies SET proven = 1, content = NULL "
            "WHERE address = (SELECT address FROM requests WHERE id = ?)",
            NUMBER(request));
    sql_run(store, "DELETE FROM request_changes WHERE request = ?", NUMBER(request));
}

void requests_delete(Store *store, gint64 request)
{
    sql_run(store, "DELETE FROM requests WHERE id = ?", NUMBER(request));
}

void requests_close_all(Store *store, const char *address)
{
    sql_run(store, "UPDATE replies SET content = NULL WHERE address = ?", TEXT(address));
    sql_run(
        store,
        "DELETE FROM request_changes WHERE request IN (SELECT id FROM requests WHERE address = ?)",
        TEXT(address));
}

void requests_delete_closed(Store *store, const char *address)
{
    sql_run(
        store,
        "DELETE FROM requests WHERE address = ? AND id NOT IN (SELECT request FROM request_changes)",
        TEXT(address));
}

gint64 requests_limit_ends(Store *store, const char *allowance, gboolean proven, int limit,
                           gint64 now)
{
    /* The upper bound keeps a clock that was once far ahead from blocking replies for years. */
    return sql_value(store,
                     "SELECT time + ?1 FROM replies WHERE mailbox = coalesce(?2, mailbox) "
                     "AND proven = ?3 AND time > ?4 - ?1 AND time < ?4 + ?1 "
                     "ORDER BY time DESC LIMIT 1 OFFSET ?5 - 1",
                     NUMBER(DAY), TEXT(allowance), NUMBER(proven), NUMBER(now), NUMBER(limit));
}

void requests_note_reply(Store *store, const ReplyRecord *reply, gint64 now)
{
    sql_run(store, "INSERT INTO replies VALUES (?, ?, ?, ?, ?)", TEXT(reply->address),
            TEXT(reply->allowance), NUMBER(reply->proven), NUMBER(now), TEXT(reply->content));
}

gboolean requests_was_sent(Store *store, const ReplyRecord *reply, gint64 since)
{
    return sql_value(store, "SELECT 1 FROM replies WHERE address = ? AND content = ? AND time > ?",
                     TEXT(reply->address), TEXT(reply->content), NUMBER(since)) != 0;
}

gboolean requests_claim_mail(Store *store, const char *mail_key, gint64 time)
{
    return sql_run(store, "INSERT OR IGNORE INTO handled_mails VALUES (?, nullif(?, 0))",
                   TEXT(mail_key), NUMBER(time)) > 0;
}

void requests_prune(Store *store, gint64 now)
{
    sql_run(store, "DELETE FROM requests WHERE expires < ?", NUMBER(now));
    sql_run(store, "DELETE FROM replies WHERE time < ?", NUMBER(now - DAY));
    /* The extra week allows for a clock that is set back. */
    sql_run(store, "DELETE FROM handled_mails WHERE time < ?",
            NUMBER(now - REQUESTS_MAIL_MEMORY - WEEK));
}
