#include "store/commit_history.h"

#include "base/error.h"
#include "base/list.h"
#include "model/llvm_tree.h"
#include "store/commits.h"
#include "store/sql.h"

#include <string.h>

/* A sweeping change says nothing about which source belongs to which test. */
#define SOURCES_MAX 30

void commit_history_index(Store *store, const Commit *commit)
{
    guint sources = 0;
    EACH (const char, path, commit->files)
        sources += !llvm_below_tests(path);
    if (sources > SOURCES_MAX || !commit_files_are_whole(commit->files))
        return;
    g_autofree char *last_folder = NULL;
    EACH (const char, path, commit->files) {
        const char *test = llvm_below_tests(path);
        if (!test)
            continue;
        g_autofree char *project = g_strndup(path, strcspn(path, "/"));
        char *folder = g_path_get_dirname(test);
        const char *keys[] = {test, g_strcmp0(folder, last_folder) ? folder : NULL};
        for (gsize i = 0; i < G_N_ELEMENTS(keys) && keys[i]; i++)
            sql_run(store, "INSERT OR IGNORE INTO test_changes VALUES (?, ?, ?, ?)", TEXT(keys[i]),
                    NUMBER(commit->time), TEXT(commit->sha), TEXT(project));
        g_free(last_folder);
        last_folder = folder;
    }
}

GPtrArray *commit_history_before(Store *store, gint64 until, int count)
{
    return sql_texts(store,
                     "SELECT sha FROM commits WHERE time < ? ORDER BY time DESC, sha DESC LIMIT ?",
                     NUMBER(until), NUMBER(count));
}

GPtrArray *commit_history_of_test(Store *store, const char *project, const char *path, gint64 until,
                                  int count)
{
    /* The join drops the rows of a commit that was deleted, or that a better mail gave another
     * time.
     */
    return sql_texts(store,
                     "SELECT sha FROM test_changes CROSS JOIN commits USING (sha, time) "
                     "WHERE path = ?1 AND time < ?2 AND project = coalesce(?3, project) "
                     "ORDER BY time DESC, sha DESC LIMIT ?4",
                     TEXT(path), NUMBER(until), TEXT(project), NUMBER(count));
}

GPtrArray *commit_history_between(Store *store, const char *first, const char *last)
{
    /* Commits that were pushed together can share a second, and then their mails came in order. */
    return sql_texts(store,
                     "SELECT sha FROM commits "
                     "WHERE (time, arrival) > (SELECT time, arrival FROM commits WHERE sha = ?) "
                     "AND (time, arrival) <= (SELECT time, arrival FROM commits WHERE sha = ?) "
                     "ORDER BY time, arrival",
                     TEXT(first), TEXT(last));
}

char *commit_history_find(Store *store, const char *digits, GError **error)
{
    g_autofree char *start = g_ascii_strdown(digits, -1);
    g_autoptr(GPtrArray) shas = commits_starting_with(store, start);
    if (!store_check(store, error))
        return NULL;
    if (shas->len == 1)
        return g_ptr_array_steal_index(shas, 0);
    if (shas->len)
        error_set(error, ERROR_USAGE, "several commits start with %s; give more digits", digits);
    else
        error_set(error, ERROR_NO_INPUT,
                  "the store has no commit %s; fetch or import the mail that announced it", digits);
    return NULL;
}
