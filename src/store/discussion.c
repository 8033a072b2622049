#include "store/discussion.h"

#include "base/list.h"
#include "model/pull.h"
#include "store/sql.h"

PullEvent *discussion_last_comment(Store *store, const char *repository, int pr)
{
    g_auto(Query) row =
        sql_query(store,
                  "SELECT time, login, text FROM pull_events WHERE pr = ? AND repository = "
                  "coalesce(?, (SELECT value FROM meta WHERE name = 'repository')) "
                  "AND +kind = ? AND text != '' ORDER BY time DESC, kind DESC, login DESC LIMIT 1",
                  NUMBER(pr), TEXT(repository), NUMBER(EVENT_COMMENT));
    if (!sql_next(&row))
        return NULL;
    PullEvent *comment = g_new(PullEvent, 1);
    *comment = (PullEvent){.kind = EVENT_COMMENT,
                           .repository = g_strdup(repository),
                           .pr = pr,
                           .time = sql_number(&row, 0),
                           .login = sql_text(&row, 1),
                           .text = sql_text(&row, 2)};
    return comment;
}

char *discussion_last_closer(Store *store, const char *repository, int pr)
{
    g_auto(Query) row =
        sql_query(store,
                  "SELECT login FROM pull_events WHERE pr = ? AND repository = ? AND +kind = ? "
                  "ORDER BY time DESC, kind DESC, login DESC LIMIT 1",
                  NUMBER(pr), TEXT(repository), NUMBER(EVENT_CLOSED));
    return sql_next(&row) ? sql_text(&row, 0) : NULL;
}

static gboolean is_open(Store *store, const char *repository, int pr)
{
    return !sql_value(store,
                      "SELECT EXISTS (SELECT 1 FROM commits WHERE pr = ?1) OR "
                      "(SELECT kind FROM pull_events WHERE pr = ?1 AND repository = ?2 "
                      "AND kind != ?3 ORDER BY time DESC, kind DESC) IS ?4",
                      NUMBER(pr), TEXT(repository), NUMBER(EVENT_COMMENT), NUMBER(EVENT_CLOSED));
}

static int compare_numbers(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const Commit *)a)->pr, ((const Commit *)b)->pr);
}

GPtrArray *discussion_open_pulls(Store *store, const char *repository, const GPtrArray *keys)
{
    GPtrArray *pulls = list_new(commit_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (const char, key, keys) {
        g_auto(Query) row =
            sql_query(store,
                      "SELECT pr, time, title, message, files FROM proposals JOIN pull_facts "
                      "USING (pr) WHERE key = ? AND origin = ? AND title NOT NULL",
                      TEXT(key), NUMBER(ORIGIN_CREATED));
        while (sql_next(&row)) {
            int pr = sql_int(&row, 0);
            if (!g_hash_table_add(seen, GINT_TO_POINTER(pr)) || !is_open(store, repository, pr))
                continue;
            Commit *commit = commit_new();
            commit->sha = g_strdup("");
            commit->pr = pr;
            commit->time = sql_number(&row, 1);
            commit->title = sql_text(&row, 2);
            commit->message = g_strdup(sql_peek(&row, 3));
            sql_lines(&row, 4, commit->files);
            g_ptr_array_add(pulls, commit);
        }
    }
    list_sort(pulls, compare_numbers);
    return pulls;
}
