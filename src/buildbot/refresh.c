#include "buildbot/refresh.h"

#include "base/list.h"
#include "base/progress.h"
#include "base/text.h"
#include "buildbot/full_log.h"
#include "buildbot/recovery.h"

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

static gboolean run_tasks(PollRun *run, Api *api, const GPtrArray *tasks, GError **error)
{
    Poller poller = {run->context, api, 0};
    int failures = 0;
    EACH (const PollTask, task, tasks) {
        if (!api_has_budget(api) || run->pause.length)
            break;
        progress_update("asking Buildbot", poller.tasks, tasks->len);
        int requests = api->requests;
        g_autoptr(GError) server_error = NULL;
        Poll *first = task->polls->pdata[0];
        if (!(first->topic == TOPIC_LOG
                  ? full_log_poll(&poller, first, &server_error, error)
                  : recovery_poll(&poller, task->polls, &server_error, error)))
            return FALSE;
        poller.tasks++;
        if (server_error && api->over_budget && poller.tasks > 1)
            break;
        /* A few polls that always fail do not mean that Buildbot is down. */
        if (server_error)
            failures += !task->is_retry;
        else if (api->requests > requests)
            failures = 0;
        error_keep_first(&run->server_error, g_steal_pointer(&server_error));
        if (api->retry_after >= 0 || failures == MAX_FAILURES_IN_A_ROW)
            start_pause(run, api);
    }
    return TRUE;
}

static gboolean ask(PollRun *run, const GPtrArray *tasks, GError **error)
{
    g_autoptr(Api) api = api_new(run->context->config, error);
    if (!api)
        return FALSE;
    if (!api_load_builders(api, &run->server_error)) {
        start_pause(run, api);
        return TRUE;
    }
    gboolean stored = run_tasks(run, api, tasks, error);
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

/* Fails only for the store or the config. */
static gboolean poll_buildbot(const Context *context, PollRun *run, GError **error)
{
    *run = (PollRun){context, poll_list_open(context), server_name(context->config), {0}, NULL};
    Pause *pause = &run->pause;
    *pause = polls_pause(context->store, run->server);
    if (!poll_is_waiting(pause->since, pause->length, context->now))
        pause->length = 0;
    g_autoptr(GPtrArray) tasks = poll_due_tasks(run->polls, context->now);
    if (!store_check(context->store, error))
        return FALSE;
    if (tasks->len == 0)
        return TRUE;

    gboolean may_ask = pause->length == 0;
    if (may_ask && !ask(run, tasks, error))
        return FALSE;
    store_begin(context->store);
    note_left_over(run, may_ask);
    if (may_ask)
        polls_put_pause(context->store, run->server, pause->since, pause->length, pause->problem);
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
    gboolean stored = poll_buildbot(context, &run, error);
    if (run.server_error)
        g_warning("%s", run.server_error->message);
    return stored;
}

/* Returns when the first failed poll is retried, or 0 if there is none. */
static gint64 next_retry(const PollRun *run)
{
    gint64 first = 0;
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
    if (!poll_buildbot(context, &run, error))
        return FALSE;
    g_autofree char *gap = describe_gap(run.polls);
    gint64 retry = next_retry(&run);
    if (run.server_error)
        g_warning("%s", run.server_error->message);
    if (gap && !retry)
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
    char *gap = polls ? describe_gap(polls) : NULL;
    if (gap)
        g_ptr_array_add(warnings, gap);
}

char *refresh_check(const Config *config, GError **error)
{
    g_autoptr(Api) api = api_new(config, error);
    if (!api || !api_load_builders(api, error)) {
        if (api && (*error)->code != ERROR_DENIED)
            (*error)->code = ERROR_TEMPORARY;
        return NULL;
    }
    guint count = g_hash_table_size(api->builder_ids);
    return g_strdup_printf("%s has %u builder%s", api->pages, count, text_plural(count));
}
