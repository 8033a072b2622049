#include "store/pulls.h"

#include "base/list.h"
#include "store/sql.h"

static void read_title(Store *store, PullRecords *pull)
{
    g_auto(Query) row =
        sql_query(store,
                  "SELECT title, pr_url, "
                  "(SELECT min(time) FROM reports WHERE pr = ?1 AND repository IS ?2) "
                  "FROM reports WHERE pr = ?1 AND repository IS ?2 "
                  "ORDER BY title IS NULL, time DESC, title LIMIT 1",
                  NUMBER(pull->number), TEXT(pull->repository));
    if (sql_next(&row)) {
        pull->title = sql_text(&row, 0);
        pull->url = sql_text(&row, 1);
        pull->first_report = sql_number(&row, 2);
    }
}

static void read_facts(Store *store, PullRecords *pull)
{
    g_auto(Query) row = sql_query(store,
                                  "SELECT origin, name, login, address, message, files "
                                  "FROM pull_facts WHERE pr = ? ORDER BY origin",
                                  NUMBER(pull->number));
    while (sql_next(&row)) {
        PullFacts *facts = pull_facts_new(pull->number, sql_int(&row, 0));
        facts->author = person_new(sql_peek(&row, 1), sql_peek(&row, 2), sql_peek(&row, 3));
        facts->message = sql_text(&row, 4);
        sql_lines(&row, 5, facts->files);
        g_ptr_array_add(pull->facts, facts);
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
