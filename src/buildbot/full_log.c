#include "buildbot/full_log.h"

#include "base/list.h"
#include "base/text.h"
#include "buildbot/log_pages.h"
#include "cause/diagnose.h"
#include "store/reports.h"

#include <string.h>

#define MAX_STEPS 3 /* later ones mostly fail because an earlier one did */
#define MAX_NAME_CHARS 100
/* On an annotated builder this step holds the whole log, and its parts follow as steps. */
#define PARENT_STEP "annotate"

void full_log_clear(FullLog *log)
{
    g_free(log->url);
    g_free(log->step);
    g_bytes_unref(log->kept);
    g_clear_pointer(&log->causes, g_ptr_array_unref);
    *log = (FullLog){0};
}

static gboolean shows_why(const FullLog *log)
{
    return log->causes && cause_list_shows_why(log->causes);
}

/* Returns the failed steps (cJSON *, borrowed), with those named `reported` first. The parent step
 * comes last, but is never left out: a child that fails within seconds may show success. */
static GPtrArray *failed_steps(const cJSON *steps, const char *reported)
{
    GPtrArray *failed = g_ptr_array_new();
    cJSON *parent = NULL;
    int named = 0;
    for (cJSON *step = steps->child; step; step = step->next) {
        gint64 result = api_number(step, "results");
        const char *name = api_text(step, "name");
        if (result != RESULT_FAILURE && result != RESULT_EXCEPTION)
            continue;
        if (!parent && strcmp(name, PARENT_STEP) == 0)
            parent = step;
        else
            g_ptr_array_insert(failed, g_strcmp0(name, reported) == 0 ? named++ : -1, step);
    }
    g_ptr_array_set_size(failed, MIN((int)failed->len, MAX_STEPS - (parent != NULL)));
    if (parent)
        g_ptr_array_add(failed, parent);
    return failed;
}

/* The log with the highest score is read. One that is empty or HTML scores 0. */
static int score_log(const cJSON *log)
{
    const char *type = api_text(log, "type");
    if (api_number(log, "num_lines") <= 0)
        return 0;
    if (strcmp(type, "s") == 0)
        return strcmp(api_text(log, "slug"), "stdio") == 0 ? 3 : 2;
    return strcmp(type, "t") == 0;
}

static const cJSON *main_log(const cJSON *logs)
{
    const cJSON *best = NULL;
    for (const cJSON *log = logs->child; log; log = log->next)
        if (score_log(log) > (best ? score_log(best) : 0))
            best = log;
    return best;
}

static char *tidy_name(const cJSON *object, const char *member)
{
    g_autofree char *line = text_one_line(api_text(object, member));
    return text_truncate(line, MAX_NAME_CHARS);
}

/* Takes `fault`, and passes it on unless it only says that Buildbot has deleted an old log. */
static gboolean is_gone(GError *fault, GError **error)
{
    if (fault->code != ERROR_NO_INPUT)
        return error_propagate(error, fault);
    g_error_free(fault);
    return TRUE;
}

/* Reads the main log of a step, and sets *url to its page. Does nothing if there is none. */
static gboolean read_main_log(Api *api, const char *path, const char *page, LogExcerpt *excerpt,
                              char **url, GError **error)
{
    g_autoptr(cJSON) logs = api_list(api, path, "logs", API_ANSWER_BYTES, error);
    const cJSON *chosen = logs ? main_log(logs) : NULL;
    if (!chosen)
        return logs != NULL;
    LogInfo info = {api_number(chosen, "logid"), api_number(chosen, "num_lines"),
                    strcmp(api_text(chosen, "type"), "s") == 0};
    if (info.id < 0)
        return api_reject(api, path, error);
    g_autofree char *slug = tidy_name(chosen, "slug");
    g_autofree char *escaped = g_uri_escape_string(slug, NULL, FALSE);
    *url = g_strconcat(page, "/", escaped, NULL);
    return log_pages_read(api, &info, excerpt, error);
}

static gboolean has_half_the_budget(const Api *api)
{
    return api->requests <= api->config->buildbot.max_requests / 2 &&
           api->deadline - g_get_monotonic_time() >=
               api->config->buildbot.max_time * G_USEC_PER_SEC / 2;
}

static gboolean read_step(Api *api, const char *steps_path, const char *build_page,
                          const cJSON *step, FullLog *log, GError **error)
{
    gint64 number = api_number(step, "number");
    if (number < 0)
        return api_reject(api, steps_path, error);
    g_autofree char *path = g_strdup_printf("%s/%" G_GINT64_FORMAT "/logs", steps_path, number);
    g_autofree char *page =
        g_strdup_printf("%s/steps/%" G_GINT64_FORMAT "/logs", build_page, number);
    log->step = tidy_name(step, "name");
    g_autofree char *state = tidy_name(step, "state_string");
    g_autofree char *heading =
        g_strdup_printf("Step %" G_GINT64_FORMAT " (%s) failure: %s", number, log->step, state);
    g_autoptr(LogExcerpt) excerpt = log_excerpt_new(heading, api->config->rules);
    g_autoptr(GError) fault = NULL;
    gboolean had_budget = has_half_the_budget(api);
    /* If other requests have spent the budget, the next run can read the whole log. */
    if (!read_main_log(api, path, page, excerpt, &log->url, &fault) && api->over_budget &&
        !had_budget)
        return error_propagate(error, g_steal_pointer(&fault));
    log->kept = log_excerpt_finish(excerpt);
    log->causes = diagnose_log(g_bytes_get_data(log->kept, NULL), g_bytes_get_size(log->kept),
                               api->config->rules);
    /* Half a log may hold a clear cause, but cannot prove that there is nothing better. */
    const Cause *cause = log->causes->pdata[0];
    return !fault || (shows_why(log) && !cause->generic) || is_gone(g_steal_pointer(&fault), error);
}

gboolean full_log_fetch(Api *api, gint64 builder_id, gint64 number, const char *step, FullLog *log,
                        GError **error)
{
    g_autofree char *path = g_strdup_printf(
        "builders/%" G_GINT64_FORMAT "/builds/%" G_GINT64_FORMAT "/steps", builder_id, number);
    g_autofree char *page = api_build_page(api, builder_id, number);
    GError *fault = NULL;
    g_autoptr(cJSON) steps = api_list(api, path, "steps", API_ANSWER_BYTES, &fault);
    if (!steps)
        return is_gone(fault, error);

    g_autoptr(GPtrArray) failed = failed_steps(steps, step);
    EACH (const cJSON, each, failed) {
        g_auto(FullLog) found = {0};
        if (!read_step(api, path, page, each, &found, error)) {
            full_log_clear(log);
            return FALSE;
        }
        if (shows_why(&found) || !log->kept || (found.url && !log->url)) {
            full_log_clear(log);
            *log = found;
            found = (FullLog){0};
        }
        if (shows_why(log))
            break;
    }
    return TRUE;
}

static void save_log(Store *store, const Report *report, FullLog *log)
{
    if (!log->kept)
        return;
    const char *url = log->url ? log->url : report->url;
    polls_put_log(store, report->serial, url, log->kept);
    if (shows_why(log)) {
        cause_assign_ids(log->causes, report->builder, report->number);
        reports_set_causes(store, report->serial, log->causes, url);
    }
}

gboolean full_log_poll(const Poller *poller, Poll *poll, GError **server_error, GError **error)
{
    const Context *context = poller->context;
    gint64 builder_id = poll_builder_id(poller, poll);
    g_autoptr(Report) report = reports_get(context->store, poll->serial);
    g_auto(FullLog) log = {0};
    gboolean can_ask = report && builder_id >= 0;
    gboolean failed = can_ask && !full_log_fetch(poller->api, builder_id, report->number,
                                                 report->step, &log, server_error);

    store_begin(context->store);
    if (failed)
        poll_record_failure(poller, poll);
    else
        poll_record(poller, poll, can_ask ? POLL_CLOSED : POLL_ANSWERED);
    if (can_ask)
        save_log(context->store, report, &log);
    return store_commit(context->store, error);
}
