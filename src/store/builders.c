#include "store/builders.h"

#include "base/list.h"
#include "store/revisions.h"
#include "store/sql.h"

#define SELECT_STATES                                                                              \
    "SELECT key, name, id, tags, projects, cmake, cmake_read, watched_since, changed_since, looked, offline_since, ended, position, red_since, green_revision, green_time, last_doubt, doubt, doubt_since FROM builders "

void builders_choose_master(Store *store, const char *master)
{
    g_autofree char *former = store_get(store, "buildbot");
    if (g_strcmp0(former, master) == 0)
        return;
    g_autoptr(GPtrArray) names = sql_texts(store, "DELETE FROM builders RETURNING name", NO_VALUES);
    EACH (const char, name, names)
        revisions_add(store, REVISED_BUILDER, name);
    sql_run(store, "DELETE FROM workers", NO_VALUES);
    sql_run(store, "DELETE FROM watch_cursors WHERE master != ?", TEXT(master));
    sql_run(store, "UPDATE episodes SET listed_until = 0 WHERE listed_until != ?",
            NUMBER(EPISODE_IS_FINAL));
    store_set(store, "buildbot", master);
}

static BuilderState *read_state(const Query *row)
{
    BuilderState state = {
        sql_number(row, 0),  sql_text(row, 1),    sql_number(row, 2),  list_new(g_free),
        sql_text(row, 4),    sql_text(row, 5),    sql_number(row, 6),  sql_number(row, 7),
        sql_number(row, 8),  sql_number(row, 9),  sql_number(row, 10), sql_number(row, 11),
        sql_number(row, 12), sql_number(row, 13), sql_text(row, 14),   sql_number(row, 15),
        sql_int(row, 16),    sql_int(row, 17),    sql_number(row, 18)};
    sql_lines(row, 3, state.tags);
    return g_memdup2(&state, sizeof state);
}

BuilderState *builders_find(Store *store, const char *name)
{
    g_auto(Query) row = sql_query(store, SELECT_STATES "WHERE name = ?", TEXT(name));
    return sql_next(&row) ? read_state(&row) : NULL;
}

void builders_add(Store *store, const char *name)
{
    sql_run(store, "INSERT OR IGNORE INTO builders (name) VALUES (?)", TEXT(name));
}

GPtrArray *builders_all(Store *store)
{
    GPtrArray *states = list_new(build_state_free);
    g_auto(Query) row = sql_query(store, SELECT_STATES "ORDER BY name", NO_VALUES);
    while (sql_next(&row))
        g_ptr_array_add(states, read_state(&row));
    return states;
}

GPtrArray *builders_changed(Store *store)
{
    return sql_texts(store, "SELECT name FROM builders WHERE changed_since ORDER BY name",
                     NO_VALUES);
}

void builders_put(Store *store, const BuilderState *state)
{
#define SHOWN                                                                                      \
    "(tags, cmake, watched_since, red_since, green_revision, green_time, doubt, doubt_since)"
#define NEW "(?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)"
    g_autofree char *tags = list_join(state->tags, "\n");
    if (sql_run(store,
                "UPDATE builders SET " SHOWN " = " NEW " WHERE key = ?1 AND " SHOWN " IS NOT " NEW,
                NUMBER(state->key), TEXT(tags), TEXT(state->cmake), NUMBER(state->watched_since),
                NUMBER(state->red_since), TEXT(state->green_revision), NUMBER(state->green_time),
                NUMBER(state->doubt), NUMBER(state->doubt_since)))
        revisions_add(store, REVISED_BUILDER, state->name);
    sql_run(
        store,
        "UPDATE builders SET (id, cmake_read, changed_since, offline_since, ended, position, last_doubt) = (?, ?, ?, ?, ?, ?, ?) WHERE key = ?",
        NUMBER(state->id), NUMBER(state->cmake_read), NUMBER(state->changed_since),
        NUMBER(state->offline_since), NUMBER(state->ended), NUMBER(state->position),
        NUMBER(state->last_doubt), NUMBER(state->key));
}

void builders_set_last_step(Store *store, gint64 builder, const char *step)
{
    sql_run(store, "UPDATE builders SET last_step = ?2 WHERE key = ?1 AND last_step IS NOT ?2",
            NUMBER(builder), TEXT(step));
}

void builders_mark_changed(Store *store, const char *name, gint64 time)
{
#define MARK                                                                                       \
    "UPDATE builders SET changed_since = ?1 WHERE (NOT changed_since OR changed_since > ?1) AND "
    sql_run(store, name ? MARK "name = ?2" : MARK "?2 IS NULL", NUMBER(MAX(time, 1)), TEXT(name));
}

void builders_set_looked(Store *store, const char *name, gint64 now)
{
    sql_run(store, "UPDATE builders SET looked = ? WHERE name = coalesce(?, name)", NUMBER(now),
            TEXT(name));
}

void builders_remove_if_idle(Store *store, const BuilderState *state, gint64 since)
{
    if (sql_run(
            store,
            "DELETE FROM builders WHERE key = ?1 AND NOT EXISTS (SELECT 1 FROM builds WHERE builder = ?1 AND started >= ?2) AND NOT EXISTS (SELECT 1 FROM reports WHERE time >= ?2 AND +builder = name)",
            NUMBER(state->key), NUMBER(since)))
        revisions_add(store, REVISED_BUILDER, state->name);
}

void builders_put_worker(Store *store, const char *name, const char *host,
                         const GPtrArray *builders, gboolean is_connected)
{
    g_autofree char *names = list_join(builders, "\n");
    sql_run(
        store,
        "INSERT INTO workers VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET host = coalesce(?2, host), builders = ?3, connected = ?4",
        TEXT(name), TEXT(host), TEXT(names), NUMBER(is_connected));
}

void builders_keep_workers(Store *store, const GPtrArray *names)
{
    g_autoptr(GPtrArray) stored = sql_texts(store, "SELECT name FROM workers", NO_VALUES);
    EACH (const char, name, stored)
        if (!list_has_string(names, name))
            sql_run(store, "DELETE FROM workers WHERE name = ?", TEXT(name));
}

GPtrArray *builders_workers_of(Store *store, const char *builder)
{
    return sql_texts(store,
                     "SELECT name FROM workers WHERE instr(char(10) || builders || char(10), "
                     "char(10) || ? || char(10)) ORDER BY name",
                     TEXT(builder));
}

char *builders_host_of(Store *store, const char *worker)
{
    g_auto(Query) row = sql_query(store, "SELECT host FROM workers WHERE name = ?", TEXT(worker));
    return sql_next(&row) ? sql_text(&row, 0) : NULL;
}
