#include "store/failed_builds.h"

#include "base/list.h"
#include "store/dirty.h"
#include "store/polls.h"
#include "store/sql.h"

#define SELECT_BUILDS                                                                              \
    "SELECT id, report, builder, number, url, time, worker, projects, base, position, turns_red, " \
    "is_exception, tries, asked, problem, step, has_more_causes, followers, followed_until, "      \
    "must_read FROM failed_builds "

/* The builds of a run share the pass that ended it, or the lack of one. */
#define IN_RUN_OF_1                                                                                \
    "builder = (SELECT builder FROM failed_builds WHERE id = ?1) AND "                             \
    "green_url IS (SELECT green_url FROM failed_builds WHERE id = ?1) "
#define REPORTS_OF_OPEN_RUN_1                                                                      \
    "(SELECT report FROM failed_builds WHERE builder = ?1 AND green_url IS NULL) "

/* Takes `serials`, which may hold 0. */
static void mark_reports(Store *store, GArray *serials)
{
    for (guint i = 0; i < serials->len; i++)
        dirty_add_causes_of(store, g_array_index(serials, gint64, i));
    g_array_unref(serials);
}

void failed_builds_free(FailedBuild *build)
{
    g_free(build->builder);
    g_free(build->url);
    g_free(build->worker);
    g_free(build->projects);
    g_free(build->problem);
    g_free(build->step);
    g_free(build);
}

void failed_builds_add(Store *store, FailedBuild *build)
{
    sql_run(store,
            "INSERT INTO failed_builds (builder, number, url, time, worker, projects, base, "
            "position, turns_red, is_exception) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            TEXT(build->builder), NUMBER(build->number), TEXT(build->url), NUMBER(build->time),
            TEXT(build->worker), TEXT(build->projects), NUMBER(build->base),
            NUMBER(build->position), NUMBER(build->turns_red), NUMBER(build->is_exception));
    build->id = sqlite3_last_insert_rowid(store->db);
}

static GPtrArray *read_builds(Query query)
{
    g_auto(Query) row = query;
    GPtrArray *builds = list_new(failed_builds_free);
    while (sql_next(&row)) {
        FailedBuild *build = g_new(FailedBuild, 1);
        *build = (FailedBuild){
            sql_number(&row, 0), sql_number(&row, 1),  sql_text(&row, 2),    sql_number(&row, 3),
            sql_text(&row, 4),   sql_number(&row, 5),  sql_text(&row, 6),    sql_text(&row, 7),
            sql_number(&row, 8), sql_number(&row, 9),  sql_int(&row, 10),    sql_int(&row, 11),
            sql_int(&row, 12),   sql_number(&row, 13), sql_text(&row, 14),   sql_text(&row, 15),
            sql_int(&row, 16),   sql_int(&row, 17),    sql_number(&row, 18), sql_int(&row, 19)};
        g_ptr_array_add(builds, build);
    }
    return builds;
}

static FailedBuild *read_one(Query query)
{
    g_autoptr(GPtrArray) builds = read_builds(query);
    return builds->len ? g_ptr_array_steal_index(builds, 0) : NULL;
}

FailedBuild *failed_builds_get(Store *store, gint64 id)
{
    return read_one(sql_query(store, SELECT_BUILDS "WHERE id = ?", NUMBER(id)));
}

FailedBuild *failed_builds_of_report(Store *store, gint64 serial)
{
    return read_one(sql_query(store, SELECT_BUILDS "WHERE report = ?", NUMBER(serial)));
}

GPtrArray *failed_builds_unread(Store *store)
{
    return read_builds(
        sql_query(store, SELECT_BUILDS "WHERE unread ORDER BY turns_red DESC, id", NO_VALUES));
}

gboolean failed_builds_follows_unread(Store *store, const FailedBuild *build, int tries)
{
    return sql_value(store,
                     "SELECT 1 FROM failed_builds WHERE " IN_RUN_OF_1
                     "AND id < ?1 AND unread AND tries < ?2",
                     NUMBER(build->id), NUMBER(tries)) != 0;
}

FailedBuild *failed_builds_last_unread(Store *store, const FailedBuild *build)
{
    return read_one(sql_query(
        store, SELECT_BUILDS "WHERE " IN_RUN_OF_1 "AND id > ?1 AND unread ORDER BY id DESC LIMIT 1",
        NUMBER(build->id)));
}

void failed_builds_skip_to(Store *store, const FailedBuild *build)
{
    sql_run(store,
            "DELETE FROM failed_builds WHERE " IN_RUN_OF_1
            "AND id < ?1 AND unread AND +report IS NULL",
            NUMBER(build->id));
}

void failed_builds_require_to(Store *store, const FailedBuild *build)
{
    sql_run(store,
            "UPDATE failed_builds SET must_read = 1 WHERE " IN_RUN_OF_1 "AND id <= ?1 AND unread",
            NUMBER(build->id));
}

GPtrArray *failed_builds_standing(Store *store, const FailedBuild *build)
{
    return read_builds(sql_query(store,
                                 SELECT_BUILDS "WHERE " IN_RUN_OF_1 "AND id < ?1 AND +report "
                                               "AND (gone IS NULL OR gone > ?2) ORDER BY id",
                                 NUMBER(build->id), NUMBER(build->number)));
}

void failed_builds_set_report(Store *store, const FailedBuild *build, gint64 now)
{
    g_auto(Query) row =
        sql_query(store,
                  "UPDATE OR REPLACE failed_builds SET report = ? WHERE id = ? "
                  "RETURNING green_url, green_time, next_passed, rtrim(url, '0123456789') || "
                  "coalesce((SELECT last_failed FROM builders WHERE name = builder), number)",
                  NUMBER(build->report), NUMBER(build->id));
    if (!sql_next(&row))
        return;
    g_autofree char *green = sql_text(&row, 0), *newest = sql_text(&row, 3);
    polls_put_recovery(
        store, build->report,
        green ? &(Recovery){RECOVERY_GREEN, green, sql_number(&row, 1), sql_int(&row, 2)}
              : &(Recovery){RECOVERY_RED, newest, now, FALSE});
}

void failed_builds_set_problem(Store *store, const FailedBuild *build, const char *problem,
                               gint64 now)
{
    sql_run(store,
            "UPDATE failed_builds SET tries = tries + 1, asked = ?, problem = ? WHERE id = ?",
            NUMBER(now), TEXT(problem), NUMBER(build->id));
}

void failed_builds_set_read(Store *store, const FailedBuild *build)
{
    sql_run(store, "DELETE FROM failed_builds WHERE id = ? AND report IS NULL", NUMBER(build->id));
    sql_run(store,
            "UPDATE failed_builds SET unread = 0, problem = NULL, step = ?, has_more_causes = ? "
            "WHERE id = ?",
            TEXT(build->step), NUMBER(build->has_more_causes), NUMBER(build->id));
}

void failed_builds_set_base(Store *store, const FailedBuild *build)
{
    mark_reports(store,
                 sql_numbers(store,
                             "UPDATE failed_builds SET base = max(base, ?2) WHERE " IN_RUN_OF_1
                             "AND id > ?1 AND unread RETURNING report",
                             NUMBER(build->id), NUMBER(build->position)));
    sql_run(store, "UPDATE builders SET base = ?1 WHERE name = ?2 AND base < ?1",
            NUMBER(build->position), TEXT(build->builder));
}

void failed_builds_add_repeat(Store *store, gint64 serial, const char *id, const FailedBuild *later)
{
    sql_run(store,
            "INSERT INTO repeats VALUES (?, ?, 1, ?) ON CONFLICT DO UPDATE "
            "SET count = count + 1, position = max(position, excluded.position)",
            NUMBER(serial), TEXT(id), NUMBER(later->position));
    dirty_add_causes_of(store, serial);
}

void failed_builds_add_follower(Store *store, const FailedBuild *build, const FailedBuild *later)
{
    sql_run(store,
            "UPDATE failed_builds SET followers = followers + 1, followed_until = ? WHERE id = ?",
            NUMBER(later->time), NUMBER(build->id));
}

void failed_builds_set_gone(Store *store, const FailedBuild *build, const FailedBuild *later)
{
    sql_run(store, "UPDATE failed_builds SET gone = ? WHERE id = ?", NUMBER(later->number),
            NUMBER(build->id));
}

void failed_builds_end_run(Store *store, const char *builder, const Recovery *pass, gint64 position,
                           gint64 last_failed)
{
    g_auto(Query) row = sql_query(
        store,
        "UPDATE failed_builds SET green_url = ?, green_time = ?, green_position = ?, "
        "next_passed = number = ? WHERE builder = ? AND green_url IS NULL "
        "RETURNING report, next_passed",
        TEXT(pass->url), NUMBER(pass->time), NUMBER(position), NUMBER(last_failed), TEXT(builder));
    while (sql_next(&row))
        if (sql_number(&row, 0))
            polls_put_recovery(
                store, sql_number(&row, 0),
                &(Recovery){RECOVERY_GREEN, pass->url, pass->time, sql_int(&row, 1)});
}

void failed_builds_abandon_run(Store *store, const char *builder)
{
    mark_reports(
        store, sql_numbers(
                   store,
                   "DELETE FROM recoveries WHERE state = 'red' AND report IN " REPORTS_OF_OPEN_RUN_1
                   "RETURNING report",
                   TEXT(builder)));
    sql_run(store, "UPDATE failed_builds SET gone = 0 WHERE builder = ? AND green_url IS NULL",
            TEXT(builder));
}

void failed_builds_confirm_red(Store *store, const char *builder, const char *url, gint64 now,
                               gint64 stale)
{
    mark_reports(store,
                 sql_numbers(store,
                             "UPDATE recoveries SET url = ?2, time = ?3 WHERE state = 'red' "
                             "AND (time <= ?4 OR url != ?2) AND report IN " REPORTS_OF_OPEN_RUN_1
                             "RETURNING report",
                             TEXT(builder), TEXT(url), NUMBER(now), NUMBER(stale)));
}

void failed_builds_give_up(Store *store, gint64 horizon)
{
    sql_run(store,
            "DELETE FROM failed_builds INDEXED BY unread_builds "
            "WHERE unread AND tries AND time < ? AND report IS NULL",
            NUMBER(horizon));
    sql_run(store, "UPDATE failed_builds SET unread = 0 WHERE unread AND tries AND time < ?",
            NUMBER(horizon));
}
