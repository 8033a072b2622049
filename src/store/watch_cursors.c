#include "store/watch_cursors.h"

#include "store/sql.h"

void watch_cursors_clear(WatchCursors *cursors)
{
    g_free(cursors->problem);
}

WatchCursors watch_cursors_get(Store *store, const char *master)
{
    g_auto(Query) row = sql_query(
        store,
        "SELECT since, build, build_time, change, change_time, asked, answered, problem, tries FROM watch_cursors WHERE master = ?",
        TEXT(master));
    if (!sql_next(&row))
        return (WatchCursors){.builds.id = -1, .changes.id = -1};
    return (WatchCursors){sql_number(&row, 0),
                          {sql_number(&row, 1), sql_number(&row, 2)},
                          {sql_number(&row, 3), sql_number(&row, 4)},
                          sql_number(&row, 5),
                          sql_number(&row, 6),
                          sql_text(&row, 7),
                          sql_int(&row, 8)};
}

void watch_cursors_put(Store *store, const char *master, const WatchCursors *cursors)
{
    sql_run(store, "DELETE FROM watch_cursors", NO_VALUES);
    sql_run(store, "INSERT INTO watch_cursors VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", TEXT(master),
            NUMBER(cursors->since), NUMBER(cursors->builds.id), NUMBER(cursors->builds.time),
            NUMBER(cursors->changes.id), NUMBER(cursors->changes.time), NUMBER(cursors->asked),
            NUMBER(cursors->answered), TEXT(cursors->problem), NUMBER(cursors->tries));
}

Pause watch_cursors_pause(Store *store, const char *server)
{
    g_auto(Query) row = sql_query(
        store, "SELECT since, length, problem FROM buildbot_pause WHERE server = ?", TEXT(server));
    return sql_next(&row) ? (Pause){sql_number(&row, 0), sql_number(&row, 1), sql_text(&row, 2)}
                          : (Pause){0};
}

void watch_cursors_put_pause(Store *store, const char *server, const Pause *pause)
{
    sql_run(store, "DELETE FROM buildbot_pause", NO_VALUES);
    if (pause->length > 0)
        sql_run(store, "INSERT INTO buildbot_pause VALUES (?, ?, ?, ?)", TEXT(server),
                NUMBER(pause->since), NUMBER(pause->length), TEXT(pause->problem));
}
