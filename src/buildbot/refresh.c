#include "buildbot/refresh.h"

#include "base/list.h"
#include "base/progress.h"
#include "base/text.h"
#include "buildbot/build_steps.h"
#include "buildbot/builder_list.h"
#include "buildbot/gaps.h"
#include "buildbot/listing.h"
#include "buildbot/timeline.h"
#include "buildbot/watch.h"
#include "store/builds.h"
#include "store/episodes.h"

#define MAX_FAILURES_IN_A_ROW 3
#define QUIET_REQUESTS 15 /* a run that has made more reads only what it must */
#define LONGEST_PAUSE DAY
#define SERVER_DIGITS 16

/* The state of one run's polling. */
typedef struct {
    Poller poller;
    char *server;         /* a hash of the settings, so that changing them ends a pause */
    Pause pause;          /* its length is 0 unless it is in force */
    gint64 last_pause;    /* the length of one that has just ended */
    GError *server_error; /* the first error from Buildbot in this run */
    int failures;         /* of tasks in a row */
    gboolean has_watched; /* the builds and changes were asked for */
    gboolean is_spent;    /* the budget cut a task short */
} PollRun;

static void poll_run_clear(PollRun *run)
{
    g_free(run->server);
    g_free(run->pause.problem);
    g_clear_error(&run->server_error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PollRun, poll_run_clear)

static void start_pause(PollRun *run)
{
    const Api *api = run->poller.api;
    gint64 backoff = CLAMP(2 * run->last_pause, poll_backoff(1), POLL_INTERVAL);
    g_free(run->pause.problem);
    run->pause = (Pause){run->poller.context->now, CLAMP(api->retry_after, backoff, LONGEST_PAUSE),
                         g_strdup(api->problem)};
}

static gboolean may_go_on(const PollRun *run)
{
    return api_has_budget(run->poller.api) && !run->pause.length && !run->is_spent;
}

/* `requests` is their count from before the task. */
static void end_task(PollRun *run, int requests, gboolean is_retry)
{
    Poller *poller = &run->poller;
    g_autoptr(GError) server_error = g_steal_pointer(&poller->api->error);
    run->is_spent = server_error && !poll_failure_counts(poller);
    poller->tasks++;
    if (run->is_spent)
        return;
    /* A few requests that always fail do not mean that Buildbot is down. */
    if (server_error)
        run->failures += !is_retry;
    else if (poller->api->requests > requests)
        run->failures = 0;
    error_keep_first(&run->server_error, g_steal_pointer(&server_error));
    if (poller->api->retry_after >= 0 || run->failures == MAX_FAILURES_IN_A_ROW)
        start_pause(run);
}

static gboolean run_watch(PollRun *run, GError **error)
{
    if (!watch_poll(&run->poller, error))
        return FALSE;
    run->has_watched = TRUE;
    end_task(run, 0, FALSE);
    return TRUE;
}

/* Reads the builds that are needed: those of one builder, or with no name those of all. */
static gboolean read_builds(PollRun *run, const char *name, GError **error)
{
    const Context *context = run->poller.context;
    for (guint64 done = 0; may_go_on(run); done++) {
        g_autofree char *builder = NULL;
        g_autoptr(Build) build = builds_next_needed(context->store, name, context->now, &builder);
        if (!build)
            break;
        if (build->need == NEED_STILL_GREEN && run->poller.api->requests >= QUIET_REQUESTS) {
            store_begin(context->store);
            builds_drop_need(context->store, NEED_STILL_GREEN);
            if (!store_commit(context->store, error))
                return FALSE;
            continue;
        }
        if (!name)
            progress_update("reading the steps and logs of builds", done, 0);
        int requests = run->poller.api->requests, tries = build->tries;
        if (!build_steps_read(&run->poller, builder, build, error))
            return FALSE;
        end_task(run, requests, tries > 0);
    }
    return store_check(context->store, error);
}

static gboolean read_listings(PollRun *run, GError **error)
{
    const Context *context = run->poller.context;
    g_autoptr(GPtrArray) listings = listing_all(context);
    for (guint i = 0; i < listings->len && may_go_on(run); i++) {
        const Listing *listing = listings->pdata[i];
        if (listing->due > context->now)
            continue;
        progress_update("asking Buildbot about reports", i, listings->len);
        int requests = run->poller.api->requests;
        if (!listing_read(&run->poller, listing, error))
            return FALSE;
        end_task(run, requests, listing->newest->tries > 0);
        /* With watching, what is red now on any builder comes first. */
        if (!context->config->buildbot.watch && !read_builds(run, listing->newest->builder, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean ask_all(PollRun *run, GError **error)
{
    const Context *context = run->poller.context;
    Store *store = context->store;
    gboolean watches = context->config->buildbot.watch != NULL;
    store_begin(store);
    builder_list_save(&run->poller, watch_start(context));
    builds_give_up(store, context->now - POLL_RECENT);
    if (!store_commit(store, error) || (watches && !run_watch(run, error)))
        return FALSE;
    g_auto(WatchCursors) cursors = watch_cursors(context);
    /* Half of the builds would give a wrong picture of each builder. */
    if (watches && cursors.answered != context->now)
        return TRUE;
    store_begin(store);
    listing_mark_new(context);
    timeline_follow_all(&run->poller);
    /* Without watching, what the last run left unread goes first, so that it cannot starve. */
    if (!store_commit(store, error) || (!watches && !read_builds(run, NULL, error)) ||
        !read_listings(run, error) || !read_builds(run, NULL, error))
        return FALSE;
    store_begin(store);
    episodes_confirm_red(store, run->poller.api->master, context->now - POLL_INTERVAL);
    builder_list_update_doubts(context);
    return store_commit(store, error);
}

static gboolean ask(PollRun *run, GError **error)
{
    g_autoptr(Api) api = run->poller.api = api_new(run->poller.context->config, error);
    if (!api)
        return FALSE;
    if (!api_load_builders(api)) {
        run->server_error = g_steal_pointer(&api->error);
        start_pause(run);
        return TRUE;
    }
    gboolean stored = ask_all(run, error);
    progress_end();
    g_message("made %d request%s to Buildbot", api->requests, text_plural(api->requests));
    return stored;
}

static gboolean has_due_work(const Context *context, gboolean at_once)
{
    if (context->config->buildbot.watch)
        return watch_is_due(context, at_once);
    g_autoptr(GPtrArray) listings = listing_all(context);
    EACH (const Listing, listing, listings)
        if (listing->due <= context->now)
            return TRUE;
    g_autofree char *builder = NULL;
    g_autoptr(Build) build = builds_next_needed(context->store, NULL, context->now, &builder);
    return build != NULL;
}

/* Records why what was due was left out, so that editions can say so. */
static void note_left_over(const PollRun *run, gboolean at_once)
{
    const Context *context = run->poller.context;
    g_autoptr(GPtrArray) listings = listing_all(context);
    EACH (const Listing, listing, listings) {
        if (listing->due > context->now || listing->newest->tries)
            continue;
        episodes_set_problem(context->store, listing->newest->builder,
                             run->pause.length ? run->pause.problem : API_OVER_BUDGET);
        episodes_set_asked(context->store, listing->newest->builder, 0, listing->due, 0);
    }
    if (run->pause.length && !run->has_watched && watch_is_due(context, at_once))
        watch_note_problem(context, run->pause.problem);
}

/* Fails only for the store or the config. */
static gboolean poll_buildbot(const Context *context, gboolean at_once, PollRun *run,
                              GError **error)
{
    const Config *config = context->config;
    g_autofree char *settings =
        g_strconcat(config->buildbot.url, " ", config->buildbot.ca_file, NULL);
    *run = (PollRun){.poller.context = context, .server = text_hash(settings, SERVER_DIGITS)};
    run->pause = watch_cursors_pause(context->store, run->server);
    if (!poll_is_waiting(run->pause.since, run->pause.length, context->now)) {
        run->last_pause = run->pause.length;
        run->pause.length = 0;
    }
    if (!has_due_work(context, at_once))
        return store_check(context->store, error);

    gboolean may_ask = run->pause.length == 0;
    if (!store_check(context->store, error) || (may_ask && !ask(run, error)))
        return FALSE;
    store_begin(context->store);
    note_left_over(run, at_once);
    if (may_ask)
        watch_cursors_put_pause(context->store, run->server, &run->pause);
    watch_confirm_commits(context);
    return store_commit(context->store, error);
}

gboolean refresh_if_configured(const Context *context, GError **error)
{
    if (!context->config->buildbot.url)
        return TRUE;
    g_auto(PollRun) run = {0};
    gboolean stored = poll_buildbot(context, FALSE, &run, error);
    if (run.server_error)
        g_warning("%s", run.server_error->message);
    return stored;
}

gboolean refresh_reports(const Context *context, GError **error)
{
    g_auto(PollRun) run = {0};
    if (!poll_buildbot(context, TRUE, &run, error))
        return FALSE;
    g_autoptr(GPtrArray) gaps = list_new(g_free);
    gint64 retry = gaps_list(context, gaps);
    g_autofree char *gap = list_join(gaps, " ");
    if (run.pause.length && gaps->len)
        retry = MAX(retry, run.pause.since + run.pause.length);
    if (run.server_error)
        g_warning("%s", run.server_error->message);
    if (gaps->len && !retry)
        g_warning("%s Run it again, or raise max_requests or max_time in [buildbot].", gap);
    if (!retry)
        return TRUE;
    g_autofree char *time = moment_iso(retry);
    gboolean denied = g_error_matches(run.server_error, BOTDIGEST_ERROR, ERROR_DENIED);
    return error_set(error, denied ? ERROR_DENIED : ERROR_TEMPORARY,
                     "%s It will be asked again from %s.", gap, time);
}
