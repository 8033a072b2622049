#include "store/refusals.h"

#include "base/moment.h"
#include "store/sql.h"

#define REFUSAL_LIMIT (30 * DAY) /* as long as sent mail is remembered */

enum { BOUNCED = 1, BOUNCED_AND_SUSPENDED = 2 }; /* stored in sent.bounced */

void refusals_add(Store *store, const char *address, gboolean of_address, gint64 now)
{
    sql_run(store, "DELETE FROM refusals WHERE time < ?", NUMBER(now - REFUSAL_LIMIT));
    sql_run(store, "REPLACE INTO refusals VALUES (lower(?), ?, ?)", TEXT(address), NUMBER(now),
            NUMBER(of_address));
}

gboolean refusals_mark_bounced(Store *store, const char *message_id, gboolean at_once)
{
    int level = at_once ? BOUNCED_AND_SUSPENDED : BOUNCED;
    if (sql_value(store, "SELECT bounced FROM sent WHERE message_id = ?", TEXT(message_id)) >=
        level)
        return FALSE;
    sql_run(store, "UPDATE sent SET bounced = ? WHERE message_id = ?", NUMBER(level),
            TEXT(message_id));
    return TRUE;
}

gint64 refusals_since(Store *store, const char *address)
{
    return sql_value(
        store,
        "SELECT min(time) FROM refusals WHERE address = lower(?1) AND of_address AND time > "
        "(SELECT coalesce(max(time), 0) FROM sent WHERE address = ?1 AND NOT bounced)",
        TEXT(address));
}

OtherAddresses refusals_of_others(Store *store, const char *address, gint64 since)
{
    g_auto(Query) row =
        sql_query(store,
                  "WITH refused AS (SELECT address FROM refusals WHERE time >= ?2) SELECT "
                  "EXISTS (SELECT 1 FROM sent WHERE time >= ?2 AND lower(address) NOT IN refused), "
                  "EXISTS (SELECT 1 FROM refused WHERE address != lower(?1))",
                  TEXT(address), NUMBER(since));
    return sql_next(&row) ? (OtherAddresses){sql_int(&row, 0), sql_int(&row, 1)}
                          : (OtherAddresses){0};
}

void refusals_forgive(Store *store, const char *address)
{
    sql_run(store, "UPDATE refusals SET of_address = 0 WHERE address = lower(?)", TEXT(address));
}
