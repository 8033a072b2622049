#include "store/recent.h"

#include "store/sql.h"

GPtrArray *recent_referring_commits(Store *store, const Window *window)
{
    return sql_texts(store,
                     "SELECT sha FROM commits WHERE time >= ? AND time < ? AND EXISTS "
                     "(SELECT 1 FROM mentions WHERE mentions.sha = commits.sha) ORDER BY time, sha",
                     NUMBER(window->since), NUMBER(window_end(window)));
}

gint64 recent_next_time(Store *store, gint64 now)
{
    return sql_value(store,
                     "SELECT min(time) FROM (SELECT min(time) AS time FROM reports WHERE time > ?1 "
                     "UNION ALL SELECT min(time) FROM commits WHERE time > ?1)",
                     NUMBER(now));
}
