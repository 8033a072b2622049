#include "store/pulls.h"

#include "base/list.h"
#include "mail/intent.h"
#include "store/sql.h"

#include <string.h>

#define RELATED_MAX 200
#define COMMIT_COLUMNS "commits.sha, pr, time, author, title, message, files"

static const Commit *read_commit(Evidence *evidence, const Query *row)
{
    Commit *commit = g_hash_table_lookup(evidence->commits, sql_peek(row, 0));
    if (commit)
        return commit;
    commit = commit_new();
    commit->sha = g_strdup(sql_peek(row, 0));
    commit->pr = sql_int(row, 1);
    commit->time = sql_number(row, 2);
    commit->author = sql_text(row, 3);
    commit->title = g_strdup(sql_peek(row, 4));
    commit->message = g_strdup(sql_peek(row, 5));
    sql_lines(row, 6, commit->files);
    commit->intent = intent_parse(commit->title, commit->message);
    g_hash_table_insert(evidence->commits, commit->sha, commit);
    return commit;
}

static void read_title(Store *store, Pull *pull)
{
    g_auto(Query) row =
        sql_query(store,
                  "SELECT title, pr_url, (SELECT min(time) FROM reports WHERE pr = ?1) "
                  "FROM reports WHERE pr = ?1 "
                  "ORDER BY title IS NULL, time DESC, title LIMIT 1",
                  NUMBER(pull->number));
    if (sql_next(&row)) {
        pull->title = sql_text(&row, 0);
        pull->url = sql_text(&row, 1);
        pull->first_report = sql_number(&row, 2);
    }
}

static gboolean undoes(Action action)
{
    return action == ACTION_REVERT || action == ACTION_RELAND;
}

/* A revert that was pushed directly may end in the number of the PR that it reverts. */
static void read_merge(Store *store, Evidence *evidence, Pull *pull)
{
    g_auto(Query) row =
        sql_query(store, "SELECT " COMMIT_COLUMNS " FROM commits WHERE pr = ? ORDER BY time, sha",
                  NUMBER(pull->number));
    while (!pull->commit && sql_next(&row)) {
        const Commit *commit = read_commit(evidence, &row);
        gboolean is_own =
            !undoes(commit->intent.action) || g_strcmp0(commit->title, pull->title) == 0;
        if (!is_own) {
            g_auto(Intent) by_title = intent_parse(pull->title, NULL);
            is_own = by_title.action == commit->intent.action;
        }
        pull->commit = is_own ? commit : NULL;
    }
}

/* Takes `person`. */
static void add_contributor(Pull *pull, Person *person)
{
    EACH (Person, known, pull->contributors) {
        if (person_same(known, person) &&
            (!known->address || !person->address || strcmp(known->address, person->address) == 0)) {
            person_complete(known, person);
            person_free(person);
            return;
        }
    }
    g_ptr_array_add(pull->contributors, person);
}

static void read_facts(Store *store, Pull *pull)
{
    g_auto(Query) row = sql_query(store,
                                  "SELECT origin, name, login, address, message, files "
                                  "FROM pull_facts WHERE pr = ? ORDER BY origin",
                                  NUMBER(pull->number));
    while (sql_next(&row)) {
        Person *person = person_new(sql_peek(&row, 1), sql_peek(&row, 2), sql_peek(&row, 3));
        if (sql_int(&row, 0) != ORIGIN_UPDATED)
            person_complete(pull->author, person);
        add_contributor(pull, person);
        if (!pull->message)
            pull->message = sql_text(&row, 4);
        if (!pull->commit)
            sql_lines(&row, 5, pull->files);
    }
}

static void read_reply_to(Store *store, Pull *pull)
{
    g_auto(Query) row =
        sql_query(store,
                  "SELECT name, address FROM reports JOIN people ON report = serial "
                  "WHERE pr = ? AND NOT blamed GROUP BY name, address "
                  "ORDER BY min(position), address, name LIMIT 50",
                  NUMBER(pull->number));
    while (sql_next(&row))
        add_contributor(pull, person_new(sql_peek(&row, 0), NULL, sql_peek(&row, 1)));
}

/* Of the commits' authors, one who is known to be someone else must not lend the PR a name. */
static void complete_author(Pull *pull)
{
    g_autoptr(Person) merged = person_new(pull->commit ? pull->commit->author : NULL, NULL, NULL);
    if (!pull->author->name || strchr(pull->author->name, '?'))
        person_complete(pull->author, merged);
    EACH (const Person, person, pull->contributors)
        if (!pull->author->name || strchr(pull->author->name, '?') ||
            person_same(pull->author, person))
            person_complete(pull->author, person);
}

static void add_mentioners(Store *store, Evidence *evidence, Pull *pull, GPtrArray *keys)
{
    EACH (const char, key, keys) {
        g_auto(Query) row =
            sql_query(store,
                      "SELECT " COMMIT_COLUMNS " FROM mentions JOIN commits USING (sha) "
                      "WHERE key = ? AND time < ? ORDER BY time DESC, sha",
                      TEXT(key), NUMBER(window_end(&evidence->window)));
        while (pull->related->len < RELATED_MAX && sql_next(&row)) {
            const Commit *commit = read_commit(evidence, &row);
            if (commit != pull->commit && !g_ptr_array_find(pull->related, commit, NULL))
                g_ptr_array_add(pull->related, (gpointer)commit);
        }
    }
    g_ptr_array_unref(keys);
}

static int compare_commits(gconstpointer a, gconstpointer b)
{
    const Commit *first = a, *second = b;
    int order = COMPARE(first->time, second->time);
    order = order ? order : COMPARE(first->intent.action, second->intent.action);
    return order ? order : strcmp(first->sha, second->sha);
}

static void read_related(Store *store, Evidence *evidence, Pull *pull)
{
    add_mentioners(
        store, evidence, pull,
        commit_keys(pull->number, pull->commit ? pull->commit->sha : NULL, pull->intent.title_key));
    for (guint i = 0; i < pull->related->len; i++) {
        const Commit *commit = pull->related->pdata[i];
        add_mentioners(store, evidence, pull,
                       commit_keys(commit->pr, commit->sha, commit->intent.title_key));
    }
    list_sort(pull->related, compare_commits);
}

Pull *pulls_load(Store *store, Evidence *evidence, int number)
{
    Pull *pull = evidence_pull(evidence, number);
    if (pull)
        return pull;
    pull = pull_new(number);
    g_hash_table_insert(evidence->pulls, GINT_TO_POINTER(number), pull);
    if (number == 0)
        return pull;
    read_title(store, pull);
    read_merge(store, evidence, pull);
    read_facts(store, pull);
    read_reply_to(store, pull);
    complete_author(pull);
    if (pull->commit) {
        EACH (const char, file, pull->commit->files)
            g_ptr_array_add(pull->files, g_strdup(file));
        if (!pull->title)
            pull->title = g_strdup(pull->commit->title);
    }
    pull->intent = intent_parse(pull->title, pull->commit ? pull->commit->message : pull->message);
    read_related(store, evidence, pull);
    return pull;
}
