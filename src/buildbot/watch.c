#include "buildbot/watch.h"

#include "base/list.h"
#include "base/text.h"
#include "buildbot/build_json.h"
#include "buildbot/builder_update.h"
#include "buildbot/change_json.h"
#include "buildbot/watched_report.h"
#include "store/builds.h"
#include "store/changes.h"

#define FIRST_REACH (2 * DAY)
#define WATCH_INTERVAL (5 * MINUTE)
#define IDS_A_REQUEST 100
/* A build is compared with those before it, so it waits while their logs have had fewer tries. */
#define TRIES_WAITED_FOR 2

static gint64 start_of(const cJSON *build)
{
    return api_number(build, "started_at");
}

static gboolean save_build_json(const Context *context, const cJSON *json)
{
    g_autoptr(Build) build = build_json_read(json, context->config->project.branch);
    if (build && build->is_void)
        builds_remove(context->store, build->id);
    else if (build)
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

static gboolean read_again(const Poller *poller, const gint64 *ids, guint count,
                           GError **server_error, GError **error)
{
    g_autoptr(GString) path = g_string_new("builds?");
    for (guint i = 0; i < count; i++)
        g_string_append_printf(path, "buildid=%" G_GINT64_FORMAT "&", ids[i]);
    g_string_append_printf(path, "limit=%u" BUILD_JSON_PROPERTIES, count);
    g_autoptr(cJSON) builds =
        api_list(poller->api, path->str, "builds", API_ANSWER_BYTES, server_error);
    store_begin(poller->context->store);
    for (const cJSON *build = builds ? builds->child : NULL; build && !*server_error;
         build = build->next)
        if (!has_id(ids, count, api_number(build, "buildid")) || start_of(build) <= 0 ||
            !save_build_json(poller->context, build))
            api_reject(poller->api, "builds", server_error);
    return store_commit(poller->context->store, error);
}

/* Changes come last, so that each build finds its commit. */
static gboolean read_all(const Poller *poller, WatchCursors *cursors, GError **server_error,
                         GError **error)
{
    g_autoptr(GArray) running =
        builds_running(poller->context->store, cursors->builds.id - build_stream.overlap);
    gboolean stored =
        stream_read(poller, &build_stream, cursors, &cursors->builds, server_error, error);
    for (guint done = 0; stored && !*server_error && done < running->len; done += IDS_A_REQUEST)
        stored = read_again(poller, &g_array_index(running, gint64, done),
                            MIN(running->len - done, IDS_A_REQUEST), server_error, error);
    if (stored && !*server_error)
        stored = stream_read(poller, &change_json_stream, cursors, &cursors->changes, server_error,
                             error);
    return stored &&
           (*server_error || builder_update_all(poller, cursors->since, server_error, error));
}

static WatchCursors cursors_of(const Context *context)
{
    g_autofree char *master = api_master(context->config);
    WatchCursors cursors = watch_cursors_get(context->store, master);
    cursors.since = cursors.since ? cursors.since : context->now - FIRST_REACH;
    return cursors;
}

gboolean watch_is_due(const Context *context, gboolean at_once)
{
    if (!context->config->buildbot.watch)
        return FALSE;
    g_auto(WatchCursors) cursors = cursors_of(context);
    gint64 interval = at_once ? 0 : WATCH_INTERVAL;
    return !poll_is_waiting(cursors.asked, cursors.problem ? POLL_INTERVAL : interval,
                            context->now);
}

gboolean watch_poll(const Poller *poller, GError **server_error, GError **error)
{
    const Context *context = poller->context;
    g_autofree char *master = api_master(context->config);
    g_auto(WatchCursors) cursors = cursors_of(context);
    cursors.asked = context->now;
    if (!read_all(poller, &cursors, server_error, error))
        return FALSE;
    gboolean has_failed = *server_error && !poller->api->over_budget;
    text_replace(&cursors.problem, has_failed ? g_strdup(poller->api->problem) : NULL);
    cursors.answered = *server_error ? cursors.answered : context->now;
    store_begin(context->store);
    watch_cursors_put(context->store, master, &cursors);
    failed_builds_give_up(context->store, context->now - POLL_RECENT);
    return store_commit(context->store, error);
}

void watch_confirm_commits(const Context *context)
{
    gboolean polls_work = FALSE;
    if (context->config->buildbot.watch) {
        g_auto(WatchCursors) cursors = cursors_of(context);
        polls_work = !cursors.problem;
    }
    changes_confirm_commits(context->store, polls_work);
}

void watch_note_problem(const Context *context, const char *problem)
{
    g_autofree char *master = api_master(context->config);
    g_auto(WatchCursors) cursors = cursors_of(context);
    if (g_strcmp0(cursors.problem, problem) == 0)
        return;
    text_replace(&cursors.problem, g_strdup(problem));
    cursors.asked = 0; /* the pause decides how long to wait */
    watch_cursors_put(context->store, master, &cursors);
}

static gboolean can_wait(const Context *context, const FailedBuild *build)
{
    gint64 settled_until = watched_report_settled_until(context->store, build);
    return settled_until && poll_is_waiting(settled_until, POLL_INTERVAL, context->now);
}

GPtrArray *watch_unread(const Context *context, gboolean at_once)
{
    const char *watch = context->config->buildbot.watch;
    GPtrArray *builds = watch ? failed_builds_unread(context->store) : g_ptr_array_new();
    for (guint i = builds->len; i-- > 0;) {
        const FailedBuild *build = builds->pdata[i];
        if (!build_is_watched(watch, build->builder) || (!at_once && can_wait(context, build)))
            g_ptr_array_remove_index(builds, i);
    }
    return builds;
}

gboolean watch_log_is_due(const Context *context, const FailedBuild *build)
{
    return !(build->tries && poll_is_waiting(build->asked, POLL_INTERVAL, context->now)) &&
           !failed_builds_follows_unread(context->store, build, TRIES_WAITED_FOR);
}

void watch_report_unread(const Context *context)
{
    g_autoptr(GPtrArray) builds = watch_unread(context, FALSE);
    EACH (FailedBuild, build, builds)
        if (build->turns_red && !build->report)
            watched_report_add_unread(context, build);
}

static gint64 list_unread(const Context *context, GPtrArray *warnings)
{
    g_autoptr(GPtrArray) builds = watch_unread(context, FALSE);
    const FailedBuild *failed = NULL;
    EACH (const FailedBuild, build, builds)
        if (build->problem && (!failed || build->asked < failed->asked))
            failed = build;
    if (builds->len)
        g_ptr_array_add(warnings,
                        g_strdup_printf("Buildbot has not told us why %u watched build%s failed "
                                        "(%s), so failures or their causes may be missing.",
                                        builds->len, text_plural(builds->len),
                                        failed ? failed->problem : API_OVER_BUDGET));
    return failed ? failed->asked + POLL_INTERVAL : 0;
}

gint64 watch_list_gaps(const Context *context, GPtrArray *warnings)
{
    if (!context->config->buildbot.watch)
        return 0;
    g_auto(WatchCursors) cursors = cursors_of(context);
    g_autofree char *since = moment_iso(MAX(cursors.answered, cursors.since));
    if (cursors.problem || cursors.answered != cursors.asked)
        g_ptr_array_add(
            warnings, g_strdup_printf("Buildbot has not told us about its builds since %s (%s), "
                                      "so failures and recoveries may be missing.",
                                      since, cursors.problem ? cursors.problem : API_OVER_BUDGET));
    gint64 retry = list_unread(context, warnings);
    return cursors.problem ? MAX(cursors.asked + POLL_INTERVAL, context->now) : retry;
}
