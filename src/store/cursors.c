#include "store/cursors.h"

#include "base/moment.h"
#include "store/sql.h"

/* An older skip is that of a source which is no longer configured, or no longer read by `run`. */
#define SKIP_COUNTS_FOR (15 * MINUTE)

void cursors_state_clear(SourceState *state)
{
    g_free(state->cursor);
    g_free(state->problem);
}

SourceState cursors_get(Store *store, const char *name, const char *url)
{
    g_auto(Query) row = sql_query(
        store,
        "SELECT cursor, first_try, last_read, last_report, problem, problem_code, last_try, skipped "
        "FROM sources WHERE name = ? AND url = ?",
        TEXT(name), TEXT(url));
    if (!sql_next(&row))
        return (SourceState){0};
    return (SourceState){sql_text(&row, 0),   sql_number(&row, 1), sql_number(&row, 2),
                         sql_number(&row, 3), sql_text(&row, 4),   sql_int(&row, 5),
                         sql_number(&row, 6), sql_number(&row, 7)};
}

void cursors_put(Store *store, const char *name, const char *url, const SourceState *state)
{
    sql_run(store, "REPLACE INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", TEXT(name),
            TEXT(url), TEXT(state->cursor), NUMBER(state->first_try), NUMBER(state->last_read),
            NUMBER(state->last_report), TEXT(state->problem), NUMBER(state->problem_code),
            NUMBER(state->last_try), NUMBER(state->skipped));
}

gint64 cursors_silence(const SourceState *state, gint64 stale_after, gint64 now)
{
    gint64 silence = now - MAX(state->first_try, state->last_report);
    return stale_after && state->first_try && silence >= stale_after ? silence : 0;
}

gint64 cursors_read_until(Store *store, gint64 now)
{
    return sql_value(store,
                     "SELECT coalesce(min(last_try), ?1) FROM sources "
                     "WHERE skipped BETWEEN ?1 - ?2 AND ?1",
                     NUMBER(now), NUMBER(SKIP_COUNTS_FOR));
}
