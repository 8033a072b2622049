#include "store/pulls.h"

#include "base/list.h"
#include "base/text.h"
#include "store/revisions.h"
#include "store/sql.h"

#include <string.h>

/* The newest title counts, or the first by the alphabet among those of one second. */
static void read_title(Store *store, PullRecords *pull)
{
    g_auto(Query) row = sql_query(
        store,
        "SELECT title, pr_url, time FROM reports WHERE pr = ? AND repository IS ? ORDER BY time",
        NUMBER(pull->number), TEXT(pull->repository));
    for (gint64 titled = 0; sql_next(&row);) {
        const char *title = sql_peek(&row, 0);
        gint64 time = sql_number(&row, 2);
        pull->first_report = pull->first_report ? pull->first_report : time;
        if (pull->title && (!*title || (time == titled && strcmp(title, pull->title) >= 0)))
            continue;
        text_replace(&pull->title, sql_text(&row, 0));
        text_replace(&pull->url, sql_text(&row, 1));
        titled = time;
    }
}

static void read_facts(Store *store, PullRecords *pull)
{
    g_auto(Query) row = sql_query(
        store,
        "SELECT origin, name, login, address, message, files, title FROM pull_facts WHERE pr = ? ORDER BY origin",
        NUMBER(pull->number));
    while (sql_next(&row)) {
        PullFacts *facts = pull_facts_new(pull->number, sql_int(&row, 0));
        facts->author = person_new(sql_peek(&row, 1), sql_peek(&row, 2), sql_peek(&row, 3));
        facts->message = sql_text(&row, 4);
        sql_lines(&row, 5, facts->files);
        g_ptr_array_add(pull->facts, facts);
        if (!pull->first_report && !pull->title)
            pull->title = sql_text(&row, 6);
    }
}

static void read_reply_to(Store *store, PullRecords *pull)
{
    g_auto(Query) row =
        sql_query(store,
                  "SELECT name, address FROM reports JOIN people ON report = serial "
                  "WHERE pr = ? AND repository IS ? AND NOT blamed GROUP BY name, address "
                  "ORDER BY min(position), address, name LIMIT 50",
                  NUMBER(pull->number), TEXT(pull->repository));
    while (sql_next(&row))
        g_ptr_array_add(pull->reply_to, person_new(sql_peek(&row, 0), NULL, sql_peek(&row, 1)));
}

PullRecords pulls_get(Store *store, const char *repository, int number)
{
    PullRecords pull = {number, g_strdup(repository), .facts = list_new(pull_facts_free),
                        .reply_to = list_new(person_free)};
    read_title(store, &pull);
    if (!repository)
        read_facts(store, &pull);
    read_reply_to(store, &pull);
    return pull;
}

Person *pulls_commit_author(Store *store, const Commit *commit, int number)
{
    Person *author = person_new(commit->author, NULL, NULL);
    g_auto(PullRecords) records = pulls_get(store, NULL, number ? number : -1);
    EACH (const PullFacts, facts, records.facts)
        if (facts->origin != ORIGIN_UPDATED)
            person_complete(author, facts->author);
    return author;
}

gboolean pulls_has(Store *store, const char *name)
{
    return sql_value(store, "SELECT 1 FROM pulls WHERE name = ?", TEXT(name)) != 0;
}

static void add_revisions(Store *store, const char *name)
{
    revisions_add(store, REVISED_PULL, name);
    g_autoptr(GPtrArray) authors =
        sql_texts(store,
                  "SELECT author FROM pulls WHERE name = ?1 AND author NOT NULL UNION ALL "
                  "SELECT author_name FROM pulls WHERE name = ?1 AND author_name != author",
                  TEXT(name));
    EACH (const char, author, authors)
        revisions_add(store, REVISED_AUTHOR, author);
}

void pulls_remove(Store *store, const char *name)
{
    add_revisions(store, name);
    sql_run(store, "DELETE FROM pulls WHERE name = ?", TEXT(name));
}

static char *text_of_people(const GPtrArray *people)
{
    GString *text = g_string_new(NULL);
    EACH (const Person, person, people)
        g_string_append_printf(text, "%s\t%s\t%s\n", person->name ? person->name : "",
                               person->login ? person->login : "",
                               person->address ? person->address : "");
    return g_string_free(text, FALSE);
}

/* The list of an outcome that holds the commits which give this resolution. */
static GPtrArray *commits_giving(const PullOutcome *outcome, Resolution resolution)
{
    return resolution == RESOLUTION_REVERTED   ? outcome->reverts
           : resolution == RESOLUTION_RELANDED ? outcome->relands
                                               : outcome->fixes;
}

static void put_link(Store *store, const char *pull, int position, Resolution resolution,
                     const Commit *commit)
{
    sql_run(store, "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?)", TEXT(pull), NUMBER(position),
            NUMBER(resolution), TEXT(commit->sha), NUMBER(commit->pr), NUMBER(commit->time),
            NUMBER(commit->intent.action));
}

void pulls_put(Store *store, const Pull *pull)
{
    g_autofree char *name = pull_name(pull), *contributors = text_of_people(pull->contributors);
    g_autofree char *files = pull->commit ? NULL : list_join(pull->files, "\n");
    const PullOutcome *outcome = &pull->outcome;
    sql_run(store, "INSERT INTO pulls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            TEXT(name), TEXT(pull->repository), NUMBER(pull->number),
            TEXT(pull->commit ? pull->commit->sha : NULL), TEXT(pull->title), TEXT(pull->url),
            TEXT(pull->author_key), TEXT(pull->author->name), TEXT(pull->author->login),
            TEXT(pull->author->address), TEXT(contributors), TEXT(files),
            NUMBER(pull->first_report), NUMBER(pull->intent.action), NUMBER(outcome->resolution),
            TEXT(outcome->resolved_by ? outcome->resolved_by->sha : NULL));
    int position = 0;
    EACH (const Commit, commit, pull->related)
        for (Resolution given = RESOLUTION_REVERTED; given <= RESOLUTION_FIXED; given++)
            if (g_ptr_array_find(commits_giving(outcome, given), commit, NULL))
                put_link(store, name, position++, given, commit);
    EACH (const Commit, proposal, pull->proposals)
        put_link(store, name, position++, RESOLUTION_UNRESOLVED, proposal);
    add_revisions(store, name);
}

static void read_links(Store *store, const char *name, Pull *pull, CommitReader read_commit,
                       gpointer data)
{
    g_auto(Query) row = sql_query(
        store, "SELECT resolution, sha, pr, action FROM links WHERE pull = ? ORDER BY position",
        TEXT(name));
    while (sql_next(&row)) {
        Resolution given = sql_int(&row, 0);
        Commit *commit = given ? read_commit(data, sql_peek(&row, 1)) : commit_new();
        if (!commit)
            continue;
        commit->pr = sql_int(&row, 2);
        commit->intent.action = sql_int(&row, 3);
        g_ptr_array_add(given ? pull->related : pull->proposals, commit);
        if (given)
            g_ptr_array_add(commits_giving(&pull->outcome, given), commit);
    }
}

static char *known(const char *text)
{
    return text && *text ? g_strdup(text) : NULL;
}

static void read_people(const Query *row, int column, GPtrArray *people)
{
    g_autoptr(GPtrArray) lines = list_new(g_free);
    sql_lines(row, column, lines);
    EACH (const char, line, lines) {
        g_auto(GStrv) parts = g_strsplit(line, "\t", 3);
        if (g_strv_length(parts) == 3)
            g_ptr_array_add(people,
                            g_memdup2(&(Person){known(parts[0]), known(parts[1]), known(parts[2])},
                                      sizeof(Person)));
    }
}

Pull *pulls_read(Store *store, const char *name, CommitReader read_commit, gpointer data)
{
    g_auto(Query) row = sql_query(
        store,
        "SELECT repository, number, sha, title, url, author, author_name, login, address, "
        "contributors, files, first_report, action, resolution, resolved_by FROM pulls "
        "WHERE name = ?",
        TEXT(name));
    if (!sql_next(&row))
        return pull_new(0);
    Pull *pull = pull_new(sql_int(&row, 1));
    pull->repository = sql_text(&row, 0);
    pull->commit = *sql_peek(&row, 2) ? read_commit(data, sql_peek(&row, 2)) : NULL;
    pull->title = sql_text(&row, 3);
    pull->url = sql_text(&row, 4);
    pull->author_key = sql_text(&row, 5);
    *pull->author = (Person){sql_text(&row, 6), sql_text(&row, 7), sql_text(&row, 8)};
    read_people(&row, 9, pull->contributors);
    sql_lines(&row, 10, pull->files);
    if (pull->commit)
        EACH (const char, file, pull->commit->files)
            g_ptr_array_add(pull->files, g_strdup(file));
    pull->first_report = sql_number(&row, 11);
    pull->intent.action = sql_int(&row, 12);
    pull->outcome.resolution = sql_int(&row, 13);
    if (pull->outcome.resolution)
        pull->outcome.resolved_by = read_commit(data, sql_peek(&row, 14));
    read_links(store, name, pull, read_commit, data);
    return pull;
}

GPtrArray *pulls_reverted(Store *store, const Window *window)
{
    return sql_texts(
        store,
        "SELECT DISTINCT pull FROM links CROSS JOIN pulls ON name = pull "
        "WHERE links.resolution IN (?1, ?5) AND time >= ?2 AND time < ?3 AND pulls.action != ?4 "
        "AND number > 0 AND (links.resolution = ?1 OR links.action = ?4)",
        NUMBER(RESOLUTION_REVERTED), NUMBER(window->since), NUMBER(window_end(window)),
        NUMBER(ACTION_REVERT), NUMBER(RESOLUTION_FIXED));
}
