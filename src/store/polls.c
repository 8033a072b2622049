#include "store/polls.h"

#include "base/list.h"
#include "base/text.h"
#include "store/dirty.h"
#include "store/sql.h"

static const char *const topic_names[] = {"recovery", "log", NULL};
static const char *const state_names[] = {"new", "answered", "failed", "closed", NULL};

static void poll_free(Poll *poll)
{
    g_free(poll->builder);
    g_free(poll->url);
    g_free(poll->problem);
    g_free(poll);
}

static void add_open(Store *store, const char *master, gint64 since, PollTopic topic,
                     GPtrArray *polls)
{
    /* The + keeps SQLite from the index on master, with which it reads every report ever stored. */
    g_auto(Query) row = sql_query(
        store,
        "SELECT serial, builder, number, url, time, state, asked, skips, problem, "
        "coalesce(seen, number), failed_again, "
        "EXISTS (SELECT 1 FROM failed_builds WHERE failed_builds.report = serial) FROM reports "
        "LEFT JOIN questions ON report = serial AND topic = ?3 "
        "WHERE serial IN (SELECT serial FROM reports WHERE time >= ?2 UNION ALL "
        "SELECT report FROM recoveries WHERE state = 'red' AND ?3 = 'recovery') "
        "AND +master = ?1 AND state IS NOT 'closed' AND (?3 != 'log' OR "
        "(SELECT kind FROM causes WHERE report = serial AND position = 0) = 'unknown') "
        "ORDER BY +time DESC, serial DESC",
        TEXT(master), NUMBER(since), TEXT(topic_names[topic]));
    while (sql_next(&row)) {
        int state = text_choice(sql_peek(&row, 5), state_names);
        Poll *poll = g_new(Poll, 1);
        *poll = (Poll){
            .serial = sql_number(&row, 0),
            .builder = g_strdup(sql_peek(&row, 1)),
            .number = sql_number(&row, 2),
            .url = g_strdup(sql_peek(&row, 3)),
            .time = sql_number(&row, 4),
            .was_watched = sql_int(&row, 11),
            .topic = topic,
            .state = state < 0 ? POLL_NEW : state,
            .asked = sql_number(&row, 6),
            .skips = sql_int(&row, 7),
            .problem = sql_text(&row, 8),
            .seen = sql_number(&row, 9),
            .failed_again = sql_int(&row, 10),
        };
        g_ptr_array_add(polls, poll);
    }
}

static int compare_newest_first(gconstpointer first, gconstpointer second)
{
    const Poll *a = first, *b = second;
    return COMPARE(b->time, a->time);
}

GPtrArray *polls_open(Store *store, const char *master, gint64 since)
{
    GPtrArray *polls = list_new(poll_free);
    add_open(store, master, since, TOPIC_RECOVERY, polls);
    add_open(store, master, since, TOPIC_LOG, polls);
    list_sort(polls, compare_newest_first);
    return polls;
}

void polls_save(Store *store, const Poll *poll)
{
    sql_run(store, "REPLACE INTO questions VALUES (?, ?, ?, ?, ?, ?, ?, ?)", NUMBER(poll->serial),
            TEXT(topic_names[poll->topic]), TEXT(state_names[poll->state]), NUMBER(poll->asked),
            NUMBER(poll->skips), TEXT(poll->problem), NUMBER(poll->seen),
            NUMBER(poll->failed_again));
}

void polls_put_recovery(Store *store, gint64 serial, const Recovery *recovery)
{
    sql_run(store,
            "INSERT INTO recoveries VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE "
            "SET state = ?2, url = ?3, time = ?4, next_passed = ?5 "
            "WHERE state = 'red' OR ?2 = 'green'",
            NUMBER(serial), TEXT(recovery->state == RECOVERY_GREEN ? "green" : "red"),
            TEXT(recovery->url), NUMBER(recovery->time), NUMBER(recovery->next_passed));
    dirty_add_causes_of(store, serial);
}

void polls_forget_red(Store *store, gint64 serial)
{
    if (sql_run(store, "DELETE FROM recoveries WHERE report = ? AND state = 'red'", NUMBER(serial)))
        dirty_add_causes_of(store, serial);
}

void polls_put_log(Store *store, gint64 serial, const char *url, GBytes *log)
{
    sql_run(store, "REPLACE INTO full_logs VALUES (?, ?, ?)", NUMBER(serial), TEXT(url),
            PACKED(g_bytes_get_data(log, NULL), g_bytes_get_size(log)));
    dirty_add_causes_of(store, serial);
}

void polls_pause_clear(Pause *pause)
{
    g_free(pause->problem);
}

Pause polls_pause(Store *store, const char *server)
{
    g_auto(Query) row = sql_query(
        store, "SELECT since, length, problem FROM buildbot_pause WHERE server = ?", TEXT(server));
    if (!sql_next(&row))
        return (Pause){0};
    return (Pause){sql_number(&row, 0), sql_number(&row, 1), sql_text(&row, 2)};
}

void polls_put_pause(Store *store, const char *server, gint64 since, gint64 length,
                     const char *problem)
{
    sql_run(store, "DELETE FROM buildbot_pause", NO_VALUES);
    if (length > 0)
        sql_run(store, "INSERT INTO buildbot_pause VALUES (?, ?, ?, ?)", TEXT(server),
                NUMBER(since), NUMBER(length), TEXT(problem));
}
