#include "store/builds.h"

#include "base/list.h"
#include "base/moment.h"
#include "base/text.h"
#include "model/verdict.h"
#include "store/builders.h"
#include "store/history.h"
#include "store/revisions.h"
#include "store/sql.h"
#include "store/step_logs.h"

#define USUAL_BUILDS 20
#define STEP_FIELDS 5

/* The numbers of model/build.h. They are spelled out so that partial indexes apply. */
#define PASSED "(result IN (0, 1) AND kind = 0 AND steps_state != 2)"
#define FAILED "(result IN (2, 4) AND kind != 2)"
#define DECIDED "position AND kind = 0 AND (" PASSED " OR " FAILED ")"
G_STATIC_ASSERT(BUILD_OF_BRANCH == 0 && BUILD_VOID == 2 && STEPS_BUILT_NOTHING == 2);

#define COLUMNS                                                                                    \
    "builds.id, number, started, builds.ended, result, kind, builds.position, coalesce(revision, (SELECT sha FROM changes WHERE position = builds.position)), worker, checkouts, steps_state, steps, need, builds.tries"
#define OF_BUILD "WHERE (builder, started, number) = (?1, ?2, ?3)"
#define BUILD(builder, build) NUMBER(builder), NUMBER((build)->started), NUMBER((build)->number)

void builds_put(Store *store, const Build *build)
{
    /* Nothing is ever said of the worker of a pass. */
    const char *worker = build_is_failure(build->result) ? build->worker : NULL;
    if (!sql_run(
            store,
            "INSERT INTO builds (builder, started, number, id, ended, result, kind, revision, worker) SELECT key, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9 FROM builders WHERE id = ?1 ON CONFLICT DO UPDATE SET (ended, result, kind, revision, worker) = (?5, ?6, ?7, ?8, ?9) WHERE NOT ended AND ?5",
            BUILD(build->builder_id, build), NUMBER(build->id), NUMBER(build->ended),
            NUMBER(build->result), NUMBER(build->kind), TEXT(build->revision), TEXT(worker)))
        return;
    g_autoptr(GPtrArray) names = sql_texts(
        store, "UPDATE builders SET projects = iif(?, ?, projects) WHERE id = ? RETURNING name",
        NUMBER(build->kind == BUILD_OF_BRANCH), TEXT(build->projects), NUMBER(build->builder_id));
    EACH (const char, name, names) {
        builders_mark_changed(store, name, build->started);
        if (build_is_failure(build->result)) /* the site counts it */
            revisions_add(store, REVISED_BUILDER, name);
    }
}

void builds_place(Store *store)
{
    g_auto(Query) row = sql_query(
        store,
        "UPDATE builds INDEXED BY unplaced_builds SET position = (SELECT position FROM changes WHERE sha = revision), revision = NULL WHERE revision NOT NULL AND kind = 0 AND revision IN (SELECT sha FROM changes) RETURNING (SELECT name FROM builders WHERE key = builder), started",
        NO_VALUES);
    while (sql_next(&row))
        builders_mark_changed(store, sql_peek(&row, 0), sql_number(&row, 1));
}

GArray *builds_running(Store *store, gint64 last)
{
    return sql_numbers(store, "SELECT id FROM builds WHERE ended = 0 AND id <= ? ORDER BY id",
                       NUMBER(last));
}

/* Each line has a step's result, its log's key, that log's page, its fingerprint and its name. */
static char *text_of_steps(const GPtrArray *steps)
{
    GString *text = g_string_new(NULL);
    EACH (const Step, step, steps)
        g_string_append_printf(text, "%d\t%" G_GINT64_FORMAT "\t%s\t%s\t%s\n", step->result,
                               step->log ? step->log->key : 0, step->log_page, step->fingerprint,
                               step->name);
    return g_string_free(text, !steps->len);
}

static void read_steps(Store *store, const char *text, GPtrArray *steps)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", STEP_FIELDS);
        if (g_strv_length(fields) != STEP_FIELDS)
            continue;
        Step *step = build_step_new(fields[4], (int)g_ascii_strtoll(fields[0], NULL, 10));
        gint64 log = g_ascii_strtoll(fields[1], NULL, 10);
        step->log = log ? step_logs_get(store, log) : NULL;
        text_replace(&step->log_page, g_strdup(fields[2]));
        text_replace(&step->fingerprint, g_strdup(fields[3]));
        g_ptr_array_add(steps, step);
    }
}

static Build *read_build(const Query *row)
{
    Build *build = build_new();
    build->id = sql_number(row, 0);
    build->number = sql_number(row, 1);
    build->started = sql_number(row, 2);
    build->ended = sql_number(row, 3);
    build->result = sql_int(row, 4);
    build->kind = sql_int(row, 5);
    build->position = sql_number(row, 6);
    build->revision = sql_text(row, 7);
    build->worker = sql_text(row, 8);
    build->checkouts = sql_text(row, 9);
    build->steps_state = sql_int(row, 10);
    read_steps(row->store, sql_peek(row, 11), build->steps);
    build->need = sql_int(row, 12);
    build->tries = sql_int(row, 13);
    return build;
}

GPtrArray *builds_since_pass(Store *store, gint64 builder, gint64 time, gboolean by_number)
{
    GPtrArray *builds = list_new(build_free);
    g_auto(Query) row = sql_query(
        store,
        "SELECT " COLUMNS
        " FROM builds WHERE builder = ?1 AND started >= coalesce((SELECT started FROM builds WHERE builder = ?1 AND started < ?2 AND ended < ?2 AND " PASSED
        " AND (position OR ?3) ORDER BY started DESC), 0) ORDER BY started, number",
        NUMBER(builder), NUMBER(time), NUMBER(by_number));
    while (sql_next(&row))
        g_ptr_array_add(builds, read_build(&row));
    return builds;
}

Build *builds_failed_before(Store *store, gint64 builder, const Build *build, gboolean is_read)
{
    g_auto(Query) row =
        sql_query(store,
                  "SELECT " COLUMNS
                  " FROM builds WHERE builder = ?1 AND (started, number) < (?2, ?3) AND (" PASSED
                  " OR " FAILED " AND steps_state >= ?4) ORDER BY started DESC, number DESC",
                  BUILD(builder, build), NUMBER(is_read));
    return sql_next(&row) && build_is_failure(sql_int(&row, 4)) ? read_build(&row) : NULL;
}

void builds_update(Store *store, gint64 builder, const Build *build)
{
    g_autofree char *steps = text_of_steps(build->steps);
    sql_run(
        store,
        "UPDATE builds SET (kind, checkouts, steps_state, steps, need, tries) = (?4, ?5, ?6, ?7, ?8, ?9), problem = iif(?9, problem, NULL) " OF_BUILD,
        BUILD(builder, build), NUMBER(build->kind), TEXT(build->checkouts),
        NUMBER(build->steps_state), TEXT(steps), NUMBER(build->need), NUMBER(build->tries));
}

Build *builds_next_needed(Store *store, const char *name, gint64 now, char **builder_name)
{
    /* No wait is longer than an hour, unless the clock was set back. */
    g_auto(Query) row = sql_query(
        store,
        "SELECT " COLUMNS
        ", name FROM builds INDEXED BY needed_builds CROSS JOIN builders ON key = builder WHERE need AND name = coalesce(?1, name) AND (NOT builds.tries OR builds.retry NOT BETWEEN ?2 + 1 AND ?3) ORDER BY builds.tries > 0, need, started, number LIMIT 1",
        TEXT(name), NUMBER(now), NUMBER(now + 2 * HOUR));
    if (!sql_next(&row))
        return NULL;
    *builder_name = sql_text(&row, 14);
    return read_build(&row);
}

void builds_set_problem(Store *store, gint64 builder, const Build *build, const char *problem,
                        gint64 retry)
{
    sql_run(store, "UPDATE builds SET tries = tries + 1, problem = ?4, retry = ?5 " OF_BUILD,
            BUILD(builder, build), TEXT(problem), NUMBER(retry));
}

void builds_give_up(Store *store, gint64 time)
{
    sql_run(store, "DELETE FROM builds WHERE ended = 0 AND started < ?", NUMBER(time));
    sql_run(
        store,
        "UPDATE builds INDEXED BY needed_builds SET need = 0 WHERE need AND tries AND ended < ?",
        NUMBER(time));
}

void builds_drop_need(Store *store, Need need)
{
    sql_run(store, "UPDATE builds INDEXED BY needed_builds SET need = 0 WHERE need AND need = ?",
            NUMBER(need));
}

UnreadBuilds builds_unread(Store *store)
{
    g_auto(Query) row = sql_query(
        store,
        "SELECT total(NOT " PASSED "), total(" PASSED
        " AND need = ?), min(iif(tries, retry, NULL)), problem FROM builds INDEXED BY needed_builds WHERE need",
        NUMBER(NEED_BOUND));
    return sql_next(&row) ? (UnreadBuilds){sql_int(&row, 0), sql_int(&row, 1), sql_number(&row, 2),
                                           sql_text(&row, 3)}
                          : (UnreadBuilds){0};
}

gint64 builds_usual_wait(Store *store, gint64 builder)
{
    return sql_value(
        store,
        "WITH recent AS (SELECT started, ended, position FROM builds "
        "WHERE builder = ? AND position AND ended AND kind = 0 ORDER BY started DESC LIMIT ?), "
        "ranges AS (SELECT ended, position AS built, "
        "lag(position) OVER (ORDER BY started) AS previous FROM recent), "
        "waits AS (SELECT ended - time AS wait FROM ranges "
        "CROSS JOIN changes ON position = previous + 1 WHERE built > previous) "
        "SELECT wait FROM waits ORDER BY wait LIMIT 1 OFFSET (SELECT (count(*) - 1) / 2 FROM waits)",
        NUMBER(builder), NUMBER(USUAL_BUILDS));
}

BuildCounts builds_count(Store *store, gint64 builder, const Window *window)
{
    /* No build takes a week, so the key bounds the search. */
    g_auto(Query) row = sql_query(
        store,
        "SELECT count(*), total(" FAILED "), total(" FAILED " AND NOT position), total(" FAILED
        " AND position AND NOT steps_state) FROM builds WHERE builder = ?1 AND started >= ?2 - ?4 AND started < ?3 AND ended >= max(?2, 1) AND ended < ?3 AND kind != 2",
        NUMBER(builder), NUMBER(MAX(window->since, 0)), NUMBER(window_end(window)), NUMBER(WEEK));
    return sql_next(&row) ? (BuildCounts){sql_int(&row, 0), sql_int(&row, 1), sql_int(&row, 2),
                                          sql_int(&row, 3)}
                          : (BuildCounts){0};
}

int builds_count_failed(Store *store, gint64 builder, gint64 since)
{
    return (int)sql_value(
        store,
        "SELECT count(*) FROM builds INDEXED BY failed_builds WHERE builder = ? AND ended >= ? AND " FAILED,
        NUMBER(builder), NUMBER(since));
}

static gboolean is_flake(Store *store, const char *builder, const Build *build, const char *cause)
{
    /* A failure that is not new has the verdict of the report that began it. */
    return sql_value(store,
                     "SELECT verdict = ?5 FROM sightings CROSS JOIN reports ON serial = report "
                     "WHERE cause = ?1 AND first <= ?4 AND sightings.builder = ?2 AND number <= ?3 "
                     "ORDER BY first DESC LIMIT 1",
                     TEXT(cause), TEXT(builder), NUMBER(build->number), NUMBER(build->ended + DAY),
                     NUMBER(VERDICT_RECURRING)) != 0;
}

static gboolean shows_only_flakes(Store *store, const BuilderState *builder, const Build *build)
{
    g_autoptr(GPtrArray) last =
        sql_texts(store, "SELECT last_step FROM builders WHERE key = ? AND last_step NOT NULL",
                  NUMBER(builder->key));
    if (!last->len || !build_step(build, last->pdata[0]))
        return FALSE;
    gboolean has_flake = FALSE;
    EACH (const Step, step, build->steps) {
        const StepLog *log = step->log;
        if (!log) /* it passed, or another step's log says why it failed */
            continue;
        if (!log->ran_tests || log->has_more || log->is_cut)
            return FALSE;
        EACH (const Symptom, symptom, log->symptoms)
            if (!is_flake(store, builder->name, build, symptom->id))
                return FALSE;
        has_flake = TRUE;
    }
    return has_flake;
}

/* The position of the first sound build in `row`, or 0. It stops at a position past `last`. */
static gint64 find_sound(Query *row, const BuilderState *builder, gint64 last)
{
    while (sql_next(row) && sql_number(row, 6) <= last) {
        g_autoptr(Build) build = read_build(row);
        if (build_is_pass(build->result) || shows_only_flakes(row->store, builder, build))
            return build->position;
    }
    return 0;
}

#define PLACED "SELECT " COLUMNS " FROM builds WHERE builder = ?1 AND position AND kind = 0 AND "

gint64 builds_last_sound(Store *store, const BuilderState *builder)
{
    g_auto(Query) row = sql_query(store, PLACED "steps_state = ?2 ORDER BY started DESC",
                                  NUMBER(builder->key), NUMBER(STEPS_READ));
    return find_sound(&row, builder, G_MAXINT64);
}

gboolean builds_has_sound(Store *store, const BuilderState *builder, gint64 first, gint64 last)
{
    g_auto(Query) row = sql_query(
        store,
        PLACED "position >= ?2 AND started >= (SELECT time FROM changes WHERE position = ?2) - ?3 "
               "AND (" PASSED " OR " FAILED " AND steps_state) ORDER BY started",
        NUMBER(builder->key), NUMBER(first), NUMBER(HOUR));
    return find_sound(&row, builder, last) != 0;
}

void builds_add_unread_spans(Store *store, const BuilderState *builder, gint64 since, GArray *spans)
{
    g_auto(Query) row = sql_query(
        store,
        "SELECT (SELECT position FROM builds WHERE builder = ?1 AND started < unread.started "
        "AND " DECIDED " ORDER BY started DESC), "
        "(SELECT position FROM builds WHERE builder = ?1 AND started > unread.started "
        "AND " DECIDED " ORDER BY started) FROM builds unread "
        "WHERE builder = ?1 AND started >= ?2 AND " FAILED " AND " DECIDED " AND NOT steps_state",
        NUMBER(builder->key), NUMBER(since));
    while (sql_next(&row)) {
        gint64 next = sql_number(&row, 1);
        Span span = {sql_number(&row, 0) + 1, next ? next - 1 : G_MAXINT64};
        g_array_append_val(spans, span);
    }
}

void builds_prune(Store *store, gint64 horizon, gint64 pass_horizon)
{
    sql_run(store, "DELETE FROM builds WHERE started < ?", NUMBER(horizon));
    step_logs_prune(store, horizon);
    sql_run(
        store,
        "DELETE FROM builds WHERE (builder, started, number) IN (SELECT builder, started, number FROM (SELECT builder, started, number, total(" PASSED
        ") OVER (PARTITION BY builder ORDER BY started, number ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) AS passes FROM builds WHERE started < ? AND kind != 2) WHERE passes = 3)",
        NUMBER(pass_horizon));
}
