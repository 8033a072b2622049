#include "store/commits.h"

#include "store/sql.h"

Commit *commits_get(Store *store, const char *sha)
{
    g_auto(Query) row =
        sql_query(store,
                  "SELECT pr, time, author, title, message, files, "
                  "(SELECT url FROM changes WHERE sha = ?1), removed FROM all_commits "
                  "WHERE sha = ?1 AND repository = ''",
                  TEXT(sha));
    if (!sql_next(&row))
        return NULL;
    Commit *commit = commit_new();
    commit->sha = g_strdup(sha);
    commit->pr = sql_int(&row, 0);
    commit->time = sql_number(&row, 1);
    commit->author = sql_text(&row, 2);
    commit->title = g_strdup(sql_peek(&row, 3));
    commit->message = g_strdup(sql_peek(&row, 4));
    sql_lines(&row, 5, commit->files);
    commit->url = sql_text(&row, 6);
    sql_lines(&row, 7, commit->removed);
    return commit;
}

GPtrArray *commits_all(Store *store)
{
    return sql_texts(store, "SELECT sha FROM all_commits WHERE repository = ''", NO_VALUES);
}

GPtrArray *commits_starting_with(Store *store, const char *digits)
{
    return sql_texts(store,
                     "SELECT sha FROM commits WHERE sha >= ?1 AND sha < ?1 || 'g' ORDER BY sha",
                     TEXT(digits));
}

GPtrArray *commits_with_number(Store *store, int pr)
{
    return sql_texts(store, "SELECT sha FROM commits WHERE pr = ? ORDER BY time, sha", NUMBER(pr));
}

GPtrArray *commits_mentioning(Store *store, const char *key, gint64 since, gint64 until)
{
    /* Nearly all keys end here, which spares SQLite setting up a sort. */
    if (!sql_value(store, "SELECT 1 FROM mentions WHERE key = ?", TEXT(key)))
        return g_ptr_array_new();
    return sql_texts(store,
                     "SELECT sha FROM mentions JOIN commits USING (sha) "
                     "WHERE key = ? AND time >= ? AND time < ? ORDER BY time DESC, sha",
                     TEXT(key), NUMBER(since), NUMBER(until));
}

GPtrArray *commits_with_title(Store *store, const char *title, gint64 since, gint64 until)
{
    return sql_texts(store,
                     "SELECT sha FROM commits WHERE title = ? AND time >= ? AND time < ? "
                     "ORDER BY time, sha",
                     TEXT(title), NUMBER(since), NUMBER(until));
}

gboolean commits_has_prefix(Store *store, const char *digits)
{
    return sql_value(store, "SELECT count(*) FROM commits WHERE sha >= ?1 AND sha < ?1 || 'g'",
                     TEXT(digits)) > 0;
}

GPtrArray *commits_between(Store *store, gint64 since, gint64 until)
{
    return sql_texts(store,
                     "SELECT sha FROM commits WHERE time BETWEEN ? AND ? ORDER BY time DESC, sha",
                     NUMBER(since), NUMBER(until));
}

Commit *commits_merge_of(Store *store, const char *pull)
{
    int number = *pull == '#' ? (int)g_ascii_strtoll(pull + 1, NULL, 10) : 0;
    g_autoptr(GPtrArray) shas = number ? commits_with_number(store, number) : g_ptr_array_new();
    return shas->len ? commits_get(store, shas->pdata[0]) : NULL;
}
