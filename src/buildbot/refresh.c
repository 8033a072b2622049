#include "buildbot/refresh.h"

#include "base/list.h"
#include "base/progress.h"
#include "base/text.h"
#include "buildbot/full_log.h"
#include "buildbot/recovery.h"
#include "buildbot/watch.h"
#include "buildbot/watched_report.h"

#define MAX_FAILURES_IN_A_ROW 3
#define LONGEST_PAUSE DAY
#define SERVER_DIGITS 16

/* The state of one run's polling. */
typedef struct {
    const Context *context;
    GPtrArray *polls;     /* Poll *: all that were open at the start */
    char *server;         /* a hash of the settings, so that changing them ends a pause */
    Pause pause;          /* its length is 0 unless it is in force */
    GError *server_error; /* the first error from Buildbot in this run */
    int failures;         /* of tasks in a row */
    gboolean at_once;     /* as for watch_is_due */
    gboolean is_spent;    /* the budget cut a task short */
} PollRun;

static void poll_run_clear(PollRun *run)
{
    g_clear_pointer(&run->polls, g_ptr_array_unref);
    g_free(run->server);
    polls_pause_clear(&run->pause);
    g_clear_error(&run->server_error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PollRun, poll_run_clear)

static void start_pause(PollRun *run, const Api *api)
{
    polls_pause_clear(&run->pause);
    run->pause = (Pause){run->context->now, CLAMP(api->retry_after, POLL_INTERVAL, LONGEST_PAUSE),
                         g_strdup(api->problem)};
}

static gboolean may_go_on(const PollRun *run, const Api *api)
{
    return api_has_budget(api) && !run->pause.length && !run->is_spent;
}

/* Takes `server_error`, which may be NULL. `requests` is their count from before the task. */
static void end_task(PollRun *run, Poller *poller, int requests, gboolean is_retry,
                     GError *server_error)
{
    run->is_spent = server_error && !poll_failure_counts(poller);
    poller->tasks++;
    if (run->is_spent) {
        g_error_free(server_error);
        return;
    }
    /* A few polls that always fail do not mean that Buildbot is down. */
    if (server_error)
        run->failures += !is_retry;
    else if (poller->api->requests > requests)
        run->failures = 0;
    error_keep_first(&run->server_error, server_error);
    if (poller->api->retry_after >= 0 || run->failures == MAX_FAILURES_IN_A_ROW)
        start_pause(run, poller->api);
}

/* Watching goes on where a spent budget stopped it, so that is no failure. */
static gboolean run_watch(PollRun *run, Poller *poller, GError **error)
{
    g_autoptr(GError) server_error = NULL;
    if (!watch_poll(poller, &server_error, error))
        return FALSE;
    if (server_error && poller->api->over_budget)
        g_clear_error(&server_error);
    end_task(run, poller, 0, FALSE, g_steal_pointer(&server_error));
    g_ptr_array_unref(run->polls);
    run->polls = poll_list_open(run->context);
    return TRUE;
}

static gboolean run_polls(PollRun *run, Poller *poller, GError **error)
{
    g_autoptr(GPtrArray) tasks = poll_due_tasks(run->polls, run->context->now);
    for (guint i = 0; i < tasks->len && may_go_on(run, poller->api); i++) {
        const PollTask *task = tasks->pdata[i];
        progress_update("asking Buildbot", i, tasks->len);
        int requests = poller->api->requests;
        g_autoptr(GError) server_error = NULL;
        Poll *first = task->polls->pdata[0];
        if (!(first->topic == TOPIC_LOG ? full_log_poll(poller, first, &server_error, error)
                                        : recovery_poll(poller, task->polls, &server_error, error)))
            return FALSE;
        end_task(run, poller, requests, task->is_retry, g_steal_pointer(&server_error));
    }
    return TRUE;
}

static gboolean read_watched_logs(PollRun *run, Poller *poller, GError **error)
{
    g_autoptr(GPtrArray) unread = watch_unread(run->context, run->at_once);
    for (guint i = 0; i < unread->len && may_go_on(run, poller->api); i++) {
        /* Reading one build can change the next. */
        g_autoptr(FailedBuild) build =
            failed_builds_get(run->context->store, ((const FailedBuild *)unread->pdata[i])->id);
        if (!build || !watch_log_is_due(run->context, build))
            continue;
        progress_update("reading the logs of watched builds", i, unread->len);
        int requests = poller->api->requests;
        g_autoptr(GError) server_error = NULL;
        if (!watched_report_read(poller, build, &server_error, error))
            return FALSE;
        end_task(run, poller, requests, build->tries > 0, g_steal_pointer(&server_error));
    }
    return TRUE;
}

static gboolean ask(PollRun *run, gboolean with_watch, GError **error)
{
    g_autoptr(Api) api = api_new(run->context->config, error);
    if (!api)
        return FALSE;
    if (!api_load_builders(api, &run->server_error)) {
        start_pause(run, api);
        if (with_watch)
            watch_note_problem(run->context, api->problem);
        return TRUE;
    }
    Poller poller = {run->context, api, 0};
    gboolean stored = (!with_watch || run_watch(run, &poller, error)) &&
                      run_polls(run, &poller, error) &&
                      (!with_watch || read_watched_logs(run, &poller, error));
    progress_end();
    g_message("made %d request%s to Buildbot", api->requests, text_plural(api->requests));
    return stored;
}

/* Records why each due poll was left out, so that editions can say so. */
static void note_left_over(const PollRun *run, gboolean has_asked)
{
    EACH (Poll, poll, run->polls) {
        if (!poll_is_due(poll, run->context->now) || (poll->problem && !has_asked))
            continue;
        poll->skips += !run->pause.length;
        if (poll->state != POLL_FAILED)
            text_replace(&poll->problem, g_strdup(run->pause.length ? run->pause.problem : NULL));
        polls_save(run->context->store, poll);
    }
}

static char *server_name(const Config *config)
{
    g_autofree char *settings =
        g_strconcat(config->buildbot.url, " ", config->buildbot.ca_file, NULL);
    return text_hash(settings, SERVER_DIGITS);
}

static gboolean has_due_question(const PollRun *run)
{
    EACH (const Poll, poll, run->polls)
        if (poll_is_due(poll, run->context->now))
            return TRUE;
    return FALSE;
}

/* Fails only for the store or the config. */
static gboolean poll_buildbot(const Context *context, gboolean at_once, PollRun *run,
                              GError **error)
{
    *run = (PollRun){context, poll_list_open(context), .server = server_name(context->config),
                     .at_once = at_once};
    Pause *pause = &run->pause;
    *pause = polls_pause(context->store, run->server);
    if (!poll_is_waiting(pause->since, pause->length, context->now))
        pause->length = 0;
    gboolean with_watch = watch_is_due(context, at_once);
    if (!with_watch && !has_due_question(run))
        return store_check(context->store, error);

    gboolean may_ask = pause->length == 0;
    if (!store_check(context->store, error) || (may_ask && !ask(run, with_watch, error)))
        return FALSE;
    store_begin(context->store);
    note_left_over(run, may_ask);
    if (may_ask)
        polls_put_pause(context->store, run->server, pause->since, pause->length, pause->problem);
    if (pause->length && watch_is_due(context, FALSE))
        watch_note_problem(context, pause->problem);
    if (run->server_error)
        watch_report_unread(context);
    watch_confirm_commits(context);
    return store_commit(context->store, error);
}

/* NULL if no answer is overdue. */
static char *describe_gap(const GPtrArray *polls)
{
    g_autoptr(GHashTable) reports = g_hash_table_new(g_int64_hash, g_int64_equal);
    const Poll *example = NULL;
    gboolean lacks[] = {[TOPIC_RECOVERY] = FALSE, [TOPIC_LOG] = FALSE};
    EACH (Poll, poll, polls) {
        if (!poll->problem && !poll->skips)
            continue;
        g_hash_table_add(reports, &poll->serial);
        lacks[poll->topic] = TRUE;
        if (!example || (poll->problem && !example->problem))
            example = poll;
    }
    if (!example)
        return NULL;
    guint count = g_hash_table_size(reports);
    return g_strdup_printf(
        "Buildbot has not told us about %u recent failed build%s (%s), so %s%s%s.", count,
        text_plural(count), example->problem ? example->problem : API_OVER_BUDGET,
        lacks[TOPIC_RECOVERY] ? "whether builders are green again may be missing or out of date"
                              : "",
        lacks[TOPIC_RECOVERY] && lacks[TOPIC_LOG] ? ", and " : "",
        lacks[TOPIC_LOG] ? "causes that only the full log shows are missing" : "");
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

/* Returns when watching's first failed request is made again, or 0 if none failed. */
static gint64 list_gaps(const Context *context, const GPtrArray *polls, GPtrArray *warnings)
{
    char *gap = describe_gap(polls);
    if (gap)
        g_ptr_array_add(warnings, gap);
    return watch_list_gaps(context, warnings);
}

/* Returns when the first failed request is made again, or 0 if none failed. `first` is that time
 * for watching. */
static gint64 next_retry(const PollRun *run, gint64 first)
{
    EACH (const Poll, poll, run->polls) {
        if (!poll->problem)
            continue;
        gint64 due =
            poll_is_due(poll, run->context->now) ? run->context->now : poll->asked + POLL_INTERVAL;
        first = first ? MIN(first, due) : due;
    }
    return first && run->pause.length ? MAX(first, run->pause.since + run->pause.length) : first;
}

gboolean refresh_reports(const Context *context, GError **error)
{
    g_auto(PollRun) run = {0};
    if (!poll_buildbot(context, TRUE, &run, error))
        return FALSE;
    g_autoptr(GPtrArray) gaps = list_new(g_free);
    gint64 retry = next_retry(&run, list_gaps(context, run.polls, gaps));
    g_autofree char *gap = list_join(gaps, " ");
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

void refresh_list_gaps(const Context *context, GPtrArray *warnings)
{
    g_autoptr(GPtrArray) polls = context->config->buildbot.url ? poll_list_open(context) : NULL;
    if (polls)
        list_gaps(context, polls, warnings);
}
