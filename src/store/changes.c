#include "store/changes.h"

#include "base/list.h"
#include "base/moment.h"
#include "store/dirty.h"
#include "store/reports.h"
#include "store/save.h"
#include "store/sql.h"

/* How far the times of a commit's mail and of its change can lie apart. */
#define CLOCK_DIFFERENCE (10 * MINUTE)

void changes_append(Store *store, Commit *commit, const char *projects, const char *address)
{
    if (changes_position(store, commit->sha))
        return;
    gint64 previous =
        sql_value(store, "SELECT time FROM changes ORDER BY position DESC LIMIT 1", NO_VALUES);
    commit->time = MAX(commit->time, previous);
    sql_run(store, "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?)", TEXT(commit->sha),
            NUMBER(commit->time), TEXT(projects), TEXT(address), TEXT(commit->url));
    save_buildbot_commit(store, commit);
    sql_run(store, "UPDATE all_commits SET unconfirmed = 0 WHERE sha = ? AND unconfirmed",
            TEXT(commit->sha));
    dirty_add_commit(store, commit->sha);
}

void changes_confirm_commits(Store *store, gboolean polls_work)
{
    /* The index mailed_commits has only the commits that Buildbot's copy has not replaced. */
    g_autoptr(GPtrArray) changed =
        sql_texts(store,
                  "UPDATE all_commits INDEXED BY mailed_commits SET unconfirmed = NOT unconfirmed "
                  "WHERE lossy >= 0 AND repository = '' "
                  "AND time > (SELECT time FROM changes ORDER BY position LIMIT 1) "
                  "AND unconfirmed != (sha NOT IN (SELECT sha FROM changes) AND (?1 OR time + ?2 < "
                  "(SELECT time FROM changes ORDER BY position DESC LIMIT 1))) RETURNING sha",
                  NUMBER(polls_work), NUMBER(CLOCK_DIFFERENCE));
    EACH (const char, sha, changed)
        dirty_add_commit(store, sha);
}

gint64 changes_position(Store *store, const char *sha)
{
    return sql_value(store, "SELECT position FROM changes WHERE sha = ?", TEXT(sha));
}

gint64 changes_first_time(Store *store)
{
    return sql_value(store, "SELECT time FROM changes ORDER BY position LIMIT 1", NO_VALUES);
}

gint64 changes_last(Store *store)
{
    return sql_value(store, "SELECT max(position) FROM changes", NO_VALUES);
}

Backlog changes_backlog(Store *store, gint64 after, const char *projects, int most)
{
    Backlog backlog = {0};
    g_autoptr(GPtrArray) built = list_split(projects, ",");
    g_auto(Query) row = sql_query(
        store, "SELECT position, projects FROM changes WHERE position > ? ORDER BY position",
        NUMBER(after));
    while (backlog.count < most && sql_next(&row)) {
        g_autoptr(GPtrArray) changed = list_split(sql_peek(&row, 1), ",");
        if (branch_commit_starts_build(&(BranchCommit){.projects = changed}, built) &&
            !backlog.count++)
            backlog.first = sql_number(&row, 0);
    }
    return backlog;
}

BranchCommit *changes_get(Store *store, gint64 position)
{
    /* A direct push may end in the number of a PR that was merged before it. */
    g_auto(Query) row = sql_query(
        store,
        "SELECT sha, iif(pr = 0 OR EXISTS (SELECT 1 FROM commits WHERE pr = own.pr AND "
        "+time < own.time), 0, pr), changes.time, projects, files, EXISTS (SELECT 1 FROM mentions WHERE key IN (substr(own.sha, 1, 7), "
        "'#' || nullif(own.pr, 0)) UNION ALL "
        "SELECT 1 FROM mentions WHERE sha = own.sha AND +key GLOB '\"*') "
        "FROM changes JOIN commits AS own USING (sha) WHERE position = ?",
        NUMBER(position));
    if (!sql_next(&row))
        return NULL;
    BranchCommit *change = g_new(BranchCommit, 1);
    *change = (BranchCommit){position,
                             sql_text(&row, 0),
                             sql_int(&row, 1),
                             sql_number(&row, 2),
                             list_split(sql_peek(&row, 3), ","),
                             list_new(g_free),
                             sql_int(&row, 5)};
    sql_lines(&row, 4, change->files);
    return change;
}

Person *changes_author(Store *store, const Commit *commit)
{
    g_auto(Query) row =
        sql_query(store, "SELECT address FROM changes WHERE sha = ?", TEXT(commit->sha));
    if (!sql_next(&row))
        return NULL;
    Person *author = person_new(commit->author, NULL, sql_peek(&row, 0));
    if (!author->login)
        author->login = reports_find_login(store, author);
    return author;
}
