#include "buildbot/full_log.h"

#include "base/list.h"
#include "base/text.h"
#include "buildbot/log_excerpt.h"
#include "store/reports.h"

#include <string.h>

#define MAX_STEPS 3 /* later ones mostly fail because an earlier one did */
#define MAX_NAME_CHARS 100
#define END_SHARE 4 /* of max_log_size, up to API_ANSWER_BYTES, is held back for the end */
#define USUAL_LINE_BYTES 100
#define LONG_LINE_BYTES 400 /* a few huge lines say little about the others */
#define JSON_BYTES_A_LINE 3 /* the stream's letter, and the escape of the line feed */
#define END_TRIES 4
#define SHRINK_FACTOR 16

typedef struct {
    gint64 id;
    gint64 lines;
    gboolean is_stdio; /* its lines start with the letter of their stream */
} LogInfo;

typedef struct {
    char *url;         /* its page, for people */
    GBytes *kept;      /* a small part, in which diagnose_log finds the same causes */
    GPtrArray *causes; /* Cause *, without ids; NULL unless they show why the build failed */
} FullLog;

static void full_log_clear(FullLog *log)
{
    g_free(log->url);
    g_bytes_unref(log->kept);
    g_clear_pointer(&log->causes, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FullLog, full_log_clear)

typedef struct {
    LogExcerpt *excerpt;
    gsize allowance;
    gsize bytes;
    gint64 lines;
    gboolean cut_off;
} LogStart;

static gboolean take_start(const char *bytes, gsize length, gpointer data)
{
    LogStart *start = data;
    start->cut_off = length > start->allowance - start->bytes;
    length = MIN(length, start->allowance - start->bytes);
    start->bytes += length;
    for (gsize i = 0; i < length; i++)
        start->lines += bytes[i] == '\n';
    start->cut_off |= !log_excerpt_add(start->excerpt, bytes, length);
    return !start->cut_off;
}

static void add_lines(LogExcerpt *excerpt, const char *content, gboolean is_stdio)
{
    for (const char *line = content, *end; *line; line = end) {
        end = strchrnul(line, '\n');
        line += is_stdio && line < end;
        end += *end == '\n';
        log_excerpt_add(excerpt, line, end - line);
    }
}

static cJSON *fetch_last_lines(Api *api, const LogInfo *log, gint64 count, gsize allowance,
                               GError **error)
{
    g_autofree char *path = g_strdup_printf(
        "logs/%" G_GINT64_FORMAT "/contents?offset=%" G_GINT64_FORMAT "&limit=%" G_GINT64_FORMAT,
        log->id, log->lines - count, count);
    g_autoptr(cJSON) chunks = api_list(api, path, "logchunks", allowance, error);
    if (chunks && !cJSON_IsString(cJSON_GetObjectItemCaseSensitive(chunks->child, "content"))) {
        api_reject(api, path, error);
        return NULL;
    }
    return g_steal_pointer(&chunks);
}

/* The API counts lines, but our limit is in bytes, so this guesses how many lines fit. If the
 * answer is too large, it asks for fewer. Each try may use half of the bytes that are left. If even
 * one line is too long, it gives up without an error. */
static gboolean read_end(Api *api, const LogInfo *log, const LogStart *start, gsize allowance,
                         GError **error)
{
    gsize line_bytes = start->lines ? start->bytes / start->lines : USUAL_LINE_BYTES;
    line_bytes = MIN(line_bytes, LONG_LINE_BYTES);
    gint64 count = (gint64)(allowance / 4 / (line_bytes + JSON_BYTES_A_LINE));
    count = MIN(count, log->lines - start->lines);
    for (int tries = 0; tries < END_TRIES; tries++, count /= SHRINK_FACTOR) {
        count = MAX(count, 1);
        allowance /= 2;
        g_autoptr(GError) fault = NULL;
        g_autoptr(cJSON) chunks = fetch_last_lines(api, log, count, allowance, &fault);
        if (!chunks && fault->code != ERROR_DATA)
            return error_propagate(error, g_steal_pointer(&fault));
        for (const cJSON *chunk = chunks ? chunks->child : NULL; chunk; chunk = chunk->next)
            add_lines(start->excerpt, api_text(chunk, "content"), log->is_stdio);
        if (chunks || count == 1)
            break;
    }
    return TRUE;
}

/* Reads a log within max_log_size: all of it, or else its start and its end. After an error,
 * `excerpt` holds what did arrive, and *has_end says whether that includes the last lines. */
static gboolean download_log(Api *api, const LogInfo *log, LogExcerpt *excerpt, gboolean *has_end,
                             GError **error)
{
    gsize limit = api->config->buildbot.max_log_size;
    gsize for_end = MIN(limit / END_SHARE, API_ANSWER_BYTES);
    LogStart start = {excerpt, limit - for_end, 0, 0, FALSE};
    g_autofree char *path = g_strdup_printf("logs/%" G_GINT64_FORMAT "/raw", log->id);
    g_autoptr(GError) fault = NULL;
    *has_end = api_stream(api, path, take_start, &start, &fault) && !start.cut_off;
    /* Buildbot puts a whole log together before it sends a byte, and may time out over a huge one.
     * So the end is worth asking for even after a failure. */
    gboolean may_ask = !fault || (fault->code == ERROR_TEMPORARY && api->retry_after < 0);
    if (!*has_end && may_ask) {
        log_excerpt_skip(excerpt);
        *has_end = read_end(api, log, &start, for_end, fault ? NULL : &fault);
    }
    return error_propagate(error, g_steal_pointer(&fault));
}

/* Returns the failed steps (cJSON *, borrowed), with those named `reported` first. */
static GPtrArray *failed_steps(const cJSON *steps, const char *reported)
{
    GPtrArray *failed = g_ptr_array_new();
    int named = 0;
    for (cJSON *step = steps->child; step; step = step->next) {
        gint64 result = api_number(step, "results");
        if (result == RESULT_FAILURE || result == RESULT_EXCEPTION)
            g_ptr_array_insert(
                failed, g_strcmp0(api_text(step, "name"), reported) == 0 ? named++ : -1, step);
    }
    g_ptr_array_set_size(failed, (int)MIN(failed->len, MAX_STEPS));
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

static gboolean read_step(Api *api, const char *steps_path, const char *page, const cJSON *step,
                          FullLog *log, GError **error)
{
    gint64 number = api_number(step, "number");
    if (number < 0)
        return api_reject(api, steps_path, error);
    g_autofree char *path = g_strdup_printf("%s/%" G_GINT64_FORMAT "/logs", steps_path, number);
    g_autoptr(cJSON) logs = api_list(api, path, "logs", API_ANSWER_BYTES, error);
    const cJSON *chosen = logs ? main_log(logs) : NULL;
    if (!chosen)
        return logs != NULL;
    LogInfo info = {api_number(chosen, "logid"), api_number(chosen, "num_lines"),
                    strcmp(api_text(chosen, "type"), "s") == 0};
    if (info.id < 0)
        return api_reject(api, path, error);

    g_autofree char *name = tidy_name(step, "name");
    g_autofree char *heading =
        g_strdup_printf("Step %" G_GINT64_FORMAT " (%s) failure: failure", number, name);
    g_autoptr(LogExcerpt) excerpt = log_excerpt_new(heading, api->config->rules);
    g_autoptr(GError) fault = NULL;
    gboolean has_end = FALSE;
    download_log(api, &info, excerpt, &has_end, &fault);
    g_autoptr(GBytes) kept = has_end ? log_excerpt_finish(excerpt, &log->causes) : NULL;
    /* Half a log may hold the cause, but cannot prove that there is none. */
    if (fault && !log->causes)
        return error_propagate(error, g_steal_pointer(&fault));

    g_autofree char *slug = tidy_name(chosen, "slug");
    g_autofree char *escaped = g_uri_escape_string(slug, NULL, FALSE);
    log->url = g_strdup_printf("%s/steps/%" G_GINT64_FORMAT "/logs/%s", page, number, escaped);
    log->kept = g_steal_pointer(&kept);
    return TRUE;
}

/* Takes `fault`, and passes it on unless it only says that Buildbot has deleted an old log. */
static gboolean is_gone(GError *fault, GError **error)
{
    if (fault->code != ERROR_NO_INPUT)
        return error_propagate(error, fault);
    g_error_free(fault);
    return TRUE;
}

/* Reads the logs of the failed steps until one shows a cause. If none does, gives the first. Leaves
 * `log` empty if Buildbot has no log. */
static gboolean find_log(Api *api, gint64 builder_id, const Report *report, FullLog *log,
                         GError **error)
{
    g_autofree char *path =
        g_strdup_printf("builders/%" G_GINT64_FORMAT "/builds/%" G_GINT64_FORMAT "/steps",
                        builder_id, report->number);
    g_autofree char *page = api_build_page(api, builder_id, report->number);
    GError *fault = NULL;
    g_autoptr(cJSON) steps = api_list(api, path, "steps", API_ANSWER_BYTES, &fault);
    if (!steps)
        return is_gone(fault, error);

    g_autoptr(GPtrArray) failed = failed_steps(steps, report->step);
    EACH (const cJSON, step, failed) {
        g_auto(FullLog) found = {0};
        if (!read_step(api, path, page, step, &found, &fault) &&
            !is_gone(g_steal_pointer(&fault), error))
            return FALSE;
        if (found.causes || !log->kept) {
            full_log_clear(log);
            *log = found;
            found = (FullLog){0};
        }
        if (log->causes)
            break;
    }
    return TRUE;
}

gboolean full_log_poll(const Poller *poller, Poll *poll, GError **server_error, GError **error)
{
    const Context *context = poller->context;
    gint64 builder_id = poll_builder_id(poller, poll);
    g_autoptr(Report) report = reports_get(context->store, poll->serial);
    g_auto(FullLog) log = {0};
    gboolean can_ask = report && builder_id >= 0;
    gboolean failed = can_ask && !find_log(poller->api, builder_id, report, &log, server_error);

    store_begin(context->store);
    if (failed)
        poll_record_failure(poller, poll);
    else
        poll_record(poller, poll, can_ask ? POLL_CLOSED : POLL_ANSWERED);
    if (!failed && log.kept)
        polls_put_log(context->store, poll->serial, log.url, log.kept);
    if (!failed && log.causes) {
        cause_assign_ids(log.causes, poll->builder, poll->number);
        reports_set_causes(context->store, poll->serial, log.causes, log.url);
    }
    return store_commit(context->store, error);
}
