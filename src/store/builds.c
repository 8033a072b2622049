#include "store/builds.h"

#include "base/list.h"
#include "store/revisions.h"
#include "store/sql.h"

#define SELECT_STATES                                                                              \
    "SELECT name, number, started, ended, position, base, red_since, last_failed, "                \
    "green_revision, green_time, green_duration FROM builders "

void builds_put(Store *store, const Build *build)
{
    sql_run(store, "REPLACE INTO builds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", NUMBER(build->id),
            NUMBER(build->builder_id), NUMBER(build->number), NUMBER(build->started),
            NUMBER(build->ended), NUMBER(build->result), TEXT(build->revision),
            TEXT(build->projects), TEXT(build->worker));
}

void builds_remove(Store *store, gint64 id)
{
    sql_run(store, "DELETE FROM builds WHERE id = ?", NUMBER(id));
}

void builds_remove_older(Store *store, gint64 started)
{
    sql_run(store, "DELETE FROM builds WHERE started < ?", NUMBER(started));
}

GArray *builds_running(Store *store, gint64 last)
{
    return sql_numbers(store, "SELECT id FROM builds WHERE result = ? AND id <= ? ORDER BY id",
                       NUMBER(RESULT_RUNNING), NUMBER(last));
}

GPtrArray *builds_of_builder(Store *store, gint64 builder_id)
{
    GPtrArray *builds = list_new(build_free);
    g_auto(Query) row =
        sql_query(store,
                  "SELECT id, number, started, ended, result, revision, projects, worker "
                  "FROM builds WHERE builder_id = ? ORDER BY started, number",
                  NUMBER(builder_id));
    while (sql_next(&row)) {
        Build *build = g_new(Build, 1);
        *build = (Build){.id = sql_number(&row, 0),
                         .builder_id = builder_id,
                         .number = sql_number(&row, 1),
                         .started = sql_number(&row, 2),
                         .ended = sql_number(&row, 3),
                         .result = sql_int(&row, 4),
                         .revision = sql_text(&row, 5),
                         .projects = sql_text(&row, 6),
                         .worker = sql_text(&row, 7)};
        g_ptr_array_add(builds, build);
    }
    return builds;
}

static BuilderState *read_state(const Query *row)
{
    BuilderState *state = g_new(BuilderState, 1);
    *state = (BuilderState){sql_text(row, 0),   sql_number(row, 1), sql_number(row, 2),
                            sql_number(row, 3), sql_number(row, 4), sql_number(row, 5),
                            sql_number(row, 6), sql_number(row, 7), sql_text(row, 8),
                            sql_number(row, 9), sql_number(row, 10)};
    return state;
}

BuilderState *builds_find_state(Store *store, const char *name)
{
    g_auto(Query) row = sql_query(store, SELECT_STATES "WHERE name = ?", TEXT(name));
    return sql_next(&row) ? read_state(&row) : NULL;
}

BuilderState *builds_get_state(Store *store, const char *name)
{
    BuilderState *state = builds_find_state(store, name);
    if (state)
        return state;
    sql_run(store, "INSERT INTO builders (name) VALUES (?)", TEXT(name));
    return g_memdup2(&(BuilderState){.name = g_strdup(name)}, sizeof(BuilderState));
}

void builds_put_state(Store *store, const BuilderState *state)
{
    revisions_add(store, REVISED_BUILDER, state->name);
    sql_run(store,
            "UPDATE builders SET (number, started, ended, position, base, red_since, last_failed, "
            "green_revision, green_time, green_duration) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
            "WHERE name = ?",
            NUMBER(state->number), NUMBER(state->started), NUMBER(state->ended),
            NUMBER(state->position), NUMBER(state->base), NUMBER(state->red_since),
            NUMBER(state->last_failed), TEXT(state->green_revision), NUMBER(state->green_time),
            NUMBER(state->green_duration), TEXT(state->name));
}

void builds_remove_state(Store *store, const char *name)
{
    revisions_add(store, REVISED_BUILDER, name);
    sql_run(store, "DELETE FROM builders WHERE name = ?", TEXT(name));
}

GPtrArray *builds_states(Store *store)
{
    GPtrArray *states = list_new(build_state_free);
    g_auto(Query) row = sql_query(store, SELECT_STATES "ORDER BY name", NO_VALUES);
    while (sql_next(&row))
        g_ptr_array_add(states, read_state(&row));
    return states;
}
