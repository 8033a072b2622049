#include "buildbot/watch.h"

#include "base/text.h"
#include "buildbot/build_json.h"
#include "buildbot/builder_list.h"
#include "buildbot/change_json.h"
#include "store/builders.h"
#include "store/builds.h"
#include "store/changes.h"

#define FIRST_REACH (2 * DAY)
#define WATCH_INTERVAL (5 * MINUTE)
#define IDS_A_REQUEST 100

static gint64 start_of(const cJSON *build)
{
    return api_number(build, "started_at");
}

static gboolean save_build_json(const Context *context, const cJSON *json)
{
    g_autoptr(Build) build = build_json_read(json, &context->config->project);
    if (build)
        builds_put(context->store, build);
    return build != NULL;
}

static const StreamType build_stream = {
    .collection = "builds",
    .id = "buildid",
    .parameters = BUILD_JSON_PROPERTIES,
    .page = 200,
    .overlap = 20, /* builds that start together may get their ids out of order */
    .reach = DAY,  /* for the build before each builder's first */
    .time_of = start_of,
    .save = save_build_json,
};

static gboolean has_id(const gint64 *ids, guint count, gint64 id)
{
    for (guint i = 0; i < count; i++)
        if (ids[i] == id)
            return TRUE;
    return FALSE;
}

static gboolean read_again(const Poller *poller, const gint64 *ids, guint count, GError **error)
{
    Api *api = poller->api;
    g_autoptr(GString) filter = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(filter, "buildid=%" G_GINT64_FORMAT "&", ids[i]);
    g_autoptr(cJSON) builds =
        api_list(api, "builds", "builds?%slimit=%u" BUILD_JSON_PROPERTIES, filter->str, count);
    store_begin(poller->context->store);
    for (const cJSON *build = builds ? builds->child : NULL; build && !api->error;
         build = build->next)
        if (!has_id(ids, count, api_number(build, "buildid")) ||
            !save_build_json(poller->context, build))
            api_reject(api);
    return store_commit(poller->context->store, error);
}

/* Changes come last, so that each build finds its commit. */
static gboolean read_streams(const Poller *poller, WatchCursors *cursors, GError **error)
{
    g_autoptr(GArray) running =
        builds_running(poller->context->store, cursors->builds.id - build_stream.overlap);
    if (!stream_read(poller, &build_stream, cursors, &cursors->builds, error))
        return FALSE;
    for (guint done = 0; !poller->api->error && done < running->len; done += IDS_A_REQUEST)
        if (!read_again(poller, &g_array_index(running, gint64, done),
                        MIN(running->len - done, IDS_A_REQUEST), error))
            return FALSE;
    return poller->api->error ||
           stream_read(poller, &change_json_stream, cursors, &cursors->changes, error);
}

WatchCursors watch_cursors(const Context *context)
{
    g_autofree char *master = api_master(context->config);
    WatchCursors cursors = watch_cursors_get(context->store, master);
    cursors.since = cursors.since ? cursors.since : context->now - FIRST_REACH;
    return cursors;
}

gint64 watch_start(const Context *context)
{
    g_auto(WatchCursors) cursors = watch_cursors(context);
    return MAX(cursors.since, (cursors.answered ? cursors.answered : context->now) - FIRST_REACH);
}

gboolean watch_is_due(const Context *context, gboolean at_once)
{
    if (!context->config->buildbot.watch)
        return FALSE;
    g_auto(WatchCursors) cursors = watch_cursors(context);
    gint64 interval = at_once ? 0 : WATCH_INTERVAL;
    return !poll_is_waiting(cursors.asked, cursors.problem ? poll_backoff(cursors.tries) : interval,
                            context->now);
}

gboolean watch_poll(const Poller *poller, GError **error)
{
    const Context *context = poller->context;
    Api *api = poller->api;
    g_auto(WatchCursors) cursors = watch_cursors(context);
    cursors.asked = context->now;
    if (!read_streams(poller, &cursors, error))
        return FALSE;
    gboolean answered = !api->error, has_failed = api->error && !api->over_budget;
    text_replace(&cursors.problem, has_failed ? g_strdup(api->problem) : NULL);
    cursors.tries = has_failed ? cursors.tries + 1 : 0;
    cursors.answered = answered ? context->now : cursors.answered;
    g_autoptr(cJSON) workers = answered ? api_list(api, "workers", BUILDER_LIST_WORKERS) : NULL;
    /* The next poll goes on where a spent budget stopped this one. And a builder whose workers are
     * not known still turns unknown once it lags. */
    if (!has_failed)
        g_clear_error(&api->error);

    store_begin(context->store);
    watch_cursors_put(context->store, api->master, &cursors);
    if (workers)
        builder_list_save_workers(poller, workers);
    if (answered) {
        builds_place(context->store);
        builders_set_looked(context->store, NULL, context->now);
    }
    return store_commit(context->store, error);
}

void watch_confirm_commits(const Context *context)
{
    gboolean polls_work = FALSE;
    if (context->config->buildbot.watch) {
        g_auto(WatchCursors) cursors = watch_cursors(context);
        polls_work = !cursors.problem;
    }
    changes_confirm_commits(context->store, polls_work);
}

void watch_note_problem(const Context *context, const char *problem)
{
    g_autofree char *master = api_master(context->config);
    g_auto(WatchCursors) cursors = watch_cursors(context);
    if (g_strcmp0(cursors.problem, problem) == 0)
        return;
    text_replace(&cursors.problem, g_strdup(problem));
    cursors.asked = 0; /* the pause decides how long to wait */
    watch_cursors_put(context->store, master, &cursors);
}
