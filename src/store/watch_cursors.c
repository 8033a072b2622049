#include "store/watch_cursors.h"

#include "store/sql.h"

void watch_cursors_clear(WatchCursors *cursors)
{
    g_free(cursors->problem);
}

WatchCursors watch_cursors_get(Store *store, const char *master)
{
    g_auto(Query) row = sql_query(store,
                                  "SELECT since, build, build_time, change, change_time, asked, "
                                  "answered, problem FROM watch_cursors WHERE master = ?",
                                  TEXT(master));
    if (!sql_next(&row))
        return (WatchCursors){.builds.id = -1, .changes.id = -1};
    return (WatchCursors){sql_number(&row, 0),
                          {sql_number(&row, 1), sql_number(&row, 2)},
                          {sql_number(&row, 3), sql_number(&row, 4)},
                          sql_number(&row, 5),
                          sql_number(&row, 6),
                          sql_text(&row, 7)};
}

void watch_cursors_put(Store *store, const char *master, const WatchCursors *cursors)
{
    if (sql_run(store, "DELETE FROM watch_cursors WHERE master != ?", TEXT(master)))
        sql_script(store, "DELETE FROM builds; DELETE FROM builders;"
                          "DELETE FROM failed_builds WHERE report IS NULL;"
                          "UPDATE failed_builds SET unread = 0, builder = ''");
    sql_run(store, "DELETE FROM watch_cursors", NO_VALUES);
    sql_run(store, "INSERT INTO watch_cursors VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", TEXT(master),
            NUMBER(cursors->since), NUMBER(cursors->builds.id), NUMBER(cursors->builds.time),
            NUMBER(cursors->changes.id), NUMBER(cursors->changes.time), NUMBER(cursors->asked),
            NUMBER(cursors->answered), TEXT(cursors->problem));
}
