#include "store/episodes.h"

#include "base/list.h"
#include "base/moment.h"
#include "store/builders.h"
#include "store/dirty.h"
#include "store/sql.h"

#define RED "1"
G_STATIC_ASSERT(RECOVERY_RED == 1 && EPISODE_IS_FINAL + 1 == 0);

void episodes_read(Store *store, Report *report)
{
    g_auto(Query) row = sql_query(
        store,
        "SELECT cause, base, other_checkout, repeats, last_position, state, url, time, next_passed, green_position, listed_until FROM episodes WHERE report = ?",
        NUMBER(report->serial));
    while (sql_next(&row)) {
        Episode *episode = report_episode_new(sql_peek(&row, 0));
        episode->base = sql_number(&row, 1);
        episode->other_checkout = sql_text(&row, 2);
        episode->repeats = sql_int(&row, 3);
        episode->last_position = sql_number(&row, 4);
        episode->recovery =
            (Recovery){sql_int(&row, 5), sql_text(&row, 6), sql_number(&row, 7), sql_int(&row, 8)};
        episode->green_position = sql_number(&row, 9);
        episode->listed_until = sql_number(&row, 10);
        g_ptr_array_add(report->episodes, episode);
    }
}

gboolean episodes_put(Store *store, gint64 serial, const Episode *episode)
{
#define JUDGED                                                                                     \
    "(base, other_checkout, repeats, last_position, state, url, next_passed, green_position)"
#define NEW "(?3, ?4, ?5, ?6, ?7, ?8, ?10, ?11)"
    const Recovery *recovery = &episode->recovery;
    gboolean has_changed =
        sql_run(
            store,
            "INSERT INTO episodes VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, 0) ON CONFLICT DO UPDATE SET " JUDGED
            " = " NEW ", time = ?9 WHERE " JUDGED " IS NOT " NEW,
            NUMBER(serial), TEXT(episode->cause), NUMBER(episode->base),
            TEXT(episode->other_checkout), NUMBER(episode->repeats), NUMBER(episode->last_position),
            NUMBER(recovery->state), TEXT(recovery->url), NUMBER(recovery->time),
            NUMBER(recovery->next_passed), NUMBER(episode->green_position)) > 0;
    sql_run(
        store,
        "UPDATE episodes SET listed_until = ?1 WHERE report = ?2 AND cause = ?3 AND listed_until != ?1",
        NUMBER(episode->listed_until), NUMBER(serial), TEXT(episode->cause));
    if (has_changed)
        dirty_add_causes_of(store, serial);
    return has_changed;
}

void episodes_follow_causes(Store *store, gint64 serial)
{
#define IS_GONE "cause NOT IN (SELECT id FROM causes WHERE report = ?1)"
    if (!sql_value(store, "SELECT 1 FROM episodes WHERE report = ?", NUMBER(serial)))
        return;
    /* Only the project's branch is followed. */
    sql_run(
        store,
        "DELETE FROM episodes WHERE report = (SELECT serial FROM reports WHERE serial = ? AND branch NOT NULL)",
        NUMBER(serial));
    sql_run(
        store,
        "INSERT OR IGNORE INTO episodes SELECT report, id, base, other_checkout, repeats, last_position, state, url, episodes.time, next_passed, green_position, listed_until FROM causes CROSS JOIN episodes USING (report) WHERE report = ?1 ORDER BY " IS_GONE
        " DESC",
        NUMBER(serial));
    if (!sql_run(store, "DELETE FROM episodes WHERE report = ?1 AND " IS_GONE, NUMBER(serial)))
        return;
    g_auto(Query) row =
        sql_query(store, "SELECT builder, time FROM reports WHERE serial = ?", NUMBER(serial));
    if (sql_next(&row))
        builders_mark_changed(store, sql_peek(&row, 0), sql_number(&row, 1) - REPORT_DELAY_MAX);
}

/* Takes `serials`. */
static void mark_reports(Store *store, GArray *serials)
{
    for (guint i = 0; i < serials->len; i++)
        dirty_add_causes_of(store, g_array_index(serials, gint64, i));
    g_array_unref(serials);
}

void episodes_confirm_red(Store *store, const char *master, gint64 stale)
{
#define LOOKED                                                                                     \
    "(SELECT looked FROM reports CROSS JOIN builders ON name = builder WHERE serial = report AND master = ?1)"
    mark_reports(store, sql_numbers(store,
                                    "UPDATE episodes SET time = " LOOKED " WHERE state = " RED
                                    " AND time <= ?2 AND time < " LOOKED " RETURNING report",
                                    TEXT(master), NUMBER(stale)));
}

void episodes_forget_red(Store *store, const char *master, const char *builder, gint64 time)
{
    mark_reports(
        store,
        sql_numbers(
            store,
            "UPDATE episodes SET state = 0, url = NULL, time = 0 WHERE state = " RED
            " AND EXISTS (SELECT 1 FROM reports WHERE serial = report AND master = ?1 AND reports.time < ?3 AND coalesce(builder = ?2, builder NOT IN (SELECT name FROM builders))) RETURNING report",
            TEXT(master), TEXT(builder), NUMBER(time)));
}

void episodes_open_report_free(OpenReport *open)
{
    g_free(open->builder);
    g_free(open->url);
    g_free(open->problem);
    g_free(open);
}

GPtrArray *episodes_open_reports(Store *store, const char *master, gint64 since,
                                 gboolean has_stream)
{
    GPtrArray *reports = list_new(episodes_open_report_free);
    /* The + keeps SQLite from the index on master, with which it reads every report ever stored. */
    g_auto(Query) row = sql_query(
        store,
        "SELECT serial, builder, reports.url, reports.time, number, min(coalesce(listed_until, number - 1)) AS listed, serial > coalesce(asked_report, 0), retry, tries, problem FROM reports LEFT JOIN episodes ON report = serial LEFT JOIN builders ON name = builder WHERE serial IN (SELECT serial FROM reports WHERE time >= ?2 UNION ALL SELECT report FROM episodes WHERE state = " RED
        ") AND +master = ?1 AND branch IS NULL AND listed_until IS NOT -1 GROUP BY serial HAVING NOT ?3 OR listed < number ORDER BY +reports.time DESC, serial DESC",
        TEXT(master), NUMBER(since), NUMBER(has_stream));
    while (sql_next(&row)) {
        OpenReport open = {
            sql_number(&row, 0), sql_text(&row, 1),   g_strdup(sql_peek(&row, 2)),
            sql_number(&row, 3), sql_number(&row, 4), MAX(sql_number(&row, 4), sql_number(&row, 5)),
            sql_int(&row, 6),    sql_number(&row, 7), sql_int(&row, 8),
            sql_text(&row, 9)};
        g_ptr_array_add(reports, g_memdup2(&open, sizeof open));
    }
    return reports;
}

void episodes_set_asked(Store *store, const char *builder, gint64 serial, gint64 retry, int tries)
{
    sql_run(
        store,
        "UPDATE builders SET asked_report = max(asked_report, ?), retry = ?, tries = ? WHERE name = ?",
        NUMBER(serial), NUMBER(retry), NUMBER(tries), TEXT(builder));
}

void episodes_set_problem(Store *store, const char *builder, const char *problem)
{
    sql_run(
        store,
        "INSERT INTO builders (name, problem) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET problem = ?2",
        TEXT(builder), TEXT(problem));
}
