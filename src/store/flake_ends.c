#include "store/flake_ends.h"

#include "store/sql.h"

static void clear_end(gpointer end)
{
    g_free(((FlakeEnd *)end)->sha);
}

GArray *flake_ends_get(Store *store, const char *cause)
{
    GArray *ends = g_array_new(FALSE, FALSE, sizeof(FlakeEnd));
    g_array_set_clear_func(ends, clear_end);
    g_auto(Query) row =
        sql_query(store,
                  "SELECT sha, max(time), max(position), min(state) FROM flake_ends "
                  "WHERE cause = ? GROUP BY sha HAVING min(state) != ? ORDER BY 2, 1",
                  TEXT(cause), NUMBER(STATE_OPEN));
    while (sql_next(&row)) {
        FlakeEnd end = {sql_text(&row, 0), sql_number(&row, 1), sql_number(&row, 2),
                        sql_int(&row, 3)};
        g_array_append_val(ends, end);
    }
    return ends;
}

void flake_ends_remove_votes(Store *store, const char *cause, gint64 seen)
{
    sql_run(store, "DELETE FROM flake_ends WHERE cause = ? AND seen = ?", TEXT(cause),
            NUMBER(seen));
}

void flake_ends_add_votes(Store *store, const char *cause, gint64 seen, const GArray *votes)
{
    for (guint i = 0; i < votes->len; i++) {
        const FlakeEnd *vote = &g_array_index(votes, FlakeEnd, i);
        sql_run(store, "INSERT OR IGNORE INTO flake_ends VALUES (?, ?, ?, ?, ?, ?)", TEXT(cause),
                NUMBER(seen), TEXT(vote->sha), NUMBER(vote->state), NUMBER(vote->time),
                NUMBER(vote->position));
    }
}
