#include "buildbot/step_log.h"

#include "base/limits.h"
#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "buildbot/log_pages.h"
#include "buildbot/poll.h"
#include "cause/diagnose.h"
#include "cause/ranking.h"
#include "store/builders.h"
#include "store/step_logs.h"

#include <string.h>

#define NAME_CHARS 100
#define MOST_TEST_LOGS 20 /* LLVM's lit step adds no more */
#define FINGERPRINT_DIGITS 12
#define SHORT_LOG_LINES 300 /* to ask for its end first would save nothing */
#define END_LINES 100
#define END_BYTES (8 * KIB) /* within what an excerpt keeps of a log's end */

GPtrArray *step_log_causes(const Config *config, GBytes *kept, const char *builder, gint64 number)
{
    gsize length = 0;
    const char *text = g_bytes_get_data(kept, &length);
    GPtrArray *causes = diagnose_log(length ? text : "", length, config->rules);
    cause_assign_ids(causes, builder, number);
    return causes;
}

static void diagnose(const Config *config, GBytes *kept, const char *builder, StepLog *log)
{
    g_autoptr(GPtrArray) causes = step_log_causes(config, kept, builder, 0);
    g_ptr_array_set_size(log->symptoms, 0);
    log->has_more = causes->len >= RANKING_MAX_CAUSES;
    log->ran_tests = TRUE;
    EACH (const Cause, cause, causes) {
        Symptom symptom = {g_strdup(cause->id), g_strdup(cause->test),
                           cause->scope == SCOPE_BUILD ||
                               (cause->kind == KIND_UNKNOWN && !cause->test)};
        g_ptr_array_add(log->symptoms, g_memdup2(&symptom, sizeof symptom));
        log->ran_tests &= cause->test && cause->kind != KIND_INFRA && !symptom.is_vague;
    }
}

void step_log_diagnose_all(const Context *context)
{
    Store *store = context->store;
    for (gint64 key = 0; (key = step_logs_next(store, key)); store_yield(store, NULL)) {
        g_autofree char *builder = NULL;
        g_autoptr(GBytes) kept = step_logs_text(store, key, &builder);
        g_autoptr(StepLog) log = kept ? step_logs_get(store, key) : NULL;
        if (!log)
            continue;
        diagnose(context->config, kept, builder, log);
        step_logs_put_symptoms(store, log);
    }
    builders_mark_changed(store, NULL, context->now - POLL_RECENT);
}

static char *path_of(const FailedStep *failed, const cJSON *step, const char *rest)
{
    return g_strdup_printf(
        "builders/%" G_GINT64_FORMAT "/builds/%" G_GINT64_FORMAT "/steps/%" G_GINT64_FORMAT "/%s",
        failed->builder->id, failed->build->number, api_number(step, "number"), rest);
}

gboolean step_log_start(Api *api, const FailedStep *step, int lines, char **text, GError **error)
{
    g_autofree char *rest = g_strdup_printf("logs/stdio/contents?offset=0&limit=%d", lines);
    g_autofree char *path = path_of(step, step->json, rest);
    GError *fault = NULL;
    g_autoptr(cJSON) chunks = api_list(api, path, "logchunks", API_ANSWER_BYTES, &fault);
    if (chunks)
        *text = text_clean(api_text(chunks->child, "content"), -1);
    else if (fault->code == ERROR_DATA)
        g_clear_error(&fault);
    return !fault || api_is_gone(fault, error);
}

/* The log with the highest score is read. One that is empty or HTML scores 0. */
static int score_log(const cJSON *log)
{
    const char *type = api_text(log, "type");
    if (api_number(log, "num_lines") <= 0 || api_number(log, "logid") < 0)
        return 0;
    if (strcmp(type, "s") == 0)
        return strcmp(api_text(log, "slug"), "stdio") == 0 ? 3 : 2;
    return strcmp(type, "t") == 0;
}

static const cJSON *main_log(const cJSON *logs)
{
    const cJSON *best = NULL, *log = NULL;
    cJSON_ArrayForEach (log, logs)
        if (score_log(log) > (best ? score_log(best) : 0))
            best = log;
    return best;
}

static LogInfo info_of(const cJSON *log)
{
    return (LogInfo){api_number(log, "logid"), api_number(log, "num_lines"),
                     strcmp(api_text(log, "type"), "s") == 0};
}

/* "FAIL: LLVM:: merge.ll" */
static gboolean is_test_log(const cJSON *log)
{
    static Pattern name = PATTERN("^(?:FAIL|XPASS|UNRESOLVED|TIMEOUT|KPASS|NOEXE): ");
    return pattern_test(&name, api_text(log, "name"));
}

/* Takes `words`, and leaves their order out. */
static char *fingerprint_of(GPtrArray *words)
{
    list_sort(words, (GCompareFunc)strcmp);
    g_autofree char *text = list_join(words, "\n");
    g_ptr_array_unref(words);
    return text_hash(text, FINGERPRINT_DIGITS);
}

/* NULL unless each failed test has a log of its own. */
static char *fingerprint_of_tests(const cJSON *logs)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const cJSON *log = NULL;
    cJSON_ArrayForEach (log, logs)
        if (is_test_log(log))
            g_ptr_array_add(names, (gpointer)api_text(log, "name"));
    return names->len && names->len < MOST_TEST_LOGS ? fingerprint_of(g_steal_pointer(&names))
                                                     : NULL;
}

/* NULL if the end of `log` shows failed tests, but no summary that lists them all. Sets *shows_why.
 */
static char *fingerprint_of_end(const Config *config, GBytes *log, gboolean *shows_why)
{
    static Pattern summary =
        PATTERN("(?m)^(?:Fail\\w+|Timed Out|Unresolved|Unexpectedly Passed) Tests \\(\\d+\\):");
    gsize length = 0;
    const char *text = g_bytes_get_data(log, &length), *start = text + length;
    for (int lines = 0; start > text && lines < END_LINES; lines++) {
        const char *feed = memrchr(text, '\n', start - 1 - text);
        if (!feed || (gsize)(text + length - feed) > END_BYTES)
            break;
        start = feed + 1;
    }
    g_autofree char *end = text_clean(start, text + length - start);
    g_autoptr(GPtrArray) causes = diagnose_log(end, strlen(end), config->rules);
    *shows_why = cause_list_shows_why(causes) || ((const Cause *)causes->pdata[0])->test;
    g_autoptr(GPtrArray) signatures = g_ptr_array_new();
    EACH (const Cause, cause, causes) {
        if (cause->test && !pattern_test(&summary, end))
            return NULL;
        g_ptr_array_add(signatures, cause->signature);
    }
    return fingerprint_of(g_steal_pointer(&signatures));
}

/* The reading of one step. */
typedef struct {
    Api *api;
    const FailedStep *failed;
    char *heading;
    cJSON *logs;
    const cJSON *main; /* may be NULL */
    GByteArray *kept;
    gboolean is_cut;
} StepReading;

static void reading_clear(StepReading *reading)
{
    g_free(reading->heading);
    cJSON_Delete(reading->logs);
    g_byte_array_unref(reading->kept);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StepReading, reading_clear)

static cJSON *list_logs(const StepReading *reading, const cJSON *step, GError **error)
{
    g_autofree char *path = path_of(reading->failed, step, "logs");
    return api_list(reading->api, path, "logs", API_ANSWER_BYTES, error);
}

/* Adds the heading and what matters of `log`, which may be NULL. After an error, that is the part
 * which did arrive. */
static gboolean keep_log(StepReading *reading, const cJSON *log, gboolean goes_first,
                         GError **error)
{
    g_autoptr(LogExcerpt) excerpt = log_excerpt_new(reading->heading, reading->api->config->rules);
    LogInfo info = info_of(log);
    gboolean answered =
        !log || log_pages_read(reading->api, &info, excerpt, &reading->is_cut, error);
    g_autoptr(GBytes) kept = log_excerpt_finish(excerpt);
    (goes_first ? g_byte_array_prepend : g_byte_array_append)(
        reading->kept, g_bytes_get_data(kept, NULL), g_bytes_get_size(kept));
    return answered;
}

static gboolean keep_logs(StepReading *reading, GError **error)
{
    if (!keep_log(reading, reading->main, FALSE, error))
        return FALSE;
    /* The part that was cut held these. They go before the summary, which only names the tests. */
    const cJSON *log = NULL;
    cJSON_ArrayForEach (log, reading->logs)
        if (reading->is_cut && is_test_log(log) && score_log(log) &&
            !keep_log(reading, log, TRUE, error))
            return FALSE;
    const cJSON *sequel = reading->failed->sequel;
    g_autoptr(cJSON) more = sequel ? list_logs(reading, sequel, error) : NULL;
    return !sequel || (more && keep_log(reading, main_log(more), FALSE, error));
}

/* Sets *fingerprint if it can be had without reading the whole log. */
static gboolean find_fingerprint(const StepReading *reading, char **fingerprint, GError **error)
{
    const Step *earlier = reading->failed->earlier;
    LogInfo info = info_of(reading->main);
    *fingerprint = fingerprint_of_tests(reading->logs);
    if (*fingerprint || !earlier || !*earlier->fingerprint || info.lines <= SHORT_LOG_LINES)
        return TRUE;
    g_autoptr(LogExcerpt) excerpt = log_excerpt_new(reading->heading, NULL);
    if (!log_pages_read_end(reading->api, &info, END_LINES, excerpt, error))
        return FALSE;
    g_autoptr(GBytes) end = log_excerpt_finish(excerpt);
    *fingerprint = fingerprint_of_end(reading->api->config, end, &(gboolean){FALSE});
    return TRUE;
}

static gboolean shows_the_same(const StepLog *log, const StepLog *other)
{
    gboolean is_same = log->symptoms->len == other->symptoms->len && log->is_cut == other->is_cut;
    for (guint i = 0; is_same && i < log->symptoms->len; i++)
        is_same = g_str_equal(((const Symptom *)log->symptoms->pdata[i])->id,
                              ((const Symptom *)other->symptoms->pdata[i])->id);
    return is_same;
}

static StepLog *share(const StepLog *log)
{
    StepLog *shared = g_memdup2(log, sizeof *log);
    g_ptr_array_ref(shared->symptoms);
    return shared;
}

/* Half a log may hold a clear cause, but cannot prove that there is nothing better. */
static gboolean is_enough(const StepReading *reading, GBytes *kept)
{
    g_autoptr(GPtrArray) causes = step_log_causes(reading->api->config, kept, "", 0);
    return cause_list_shows_why(causes) && !((const Cause *)causes->pdata[0])->generic;
}

static gboolean read_whole(StepReading *reading, Step *step, GBytes **kept, GError **error)
{
    Api *api = reading->api;
    gboolean had_budget = api_has_half_the_budget(api);
    g_autoptr(GError) fault = NULL;
    /* If other requests have spent the budget, the next run can read the whole log. */
    if (!keep_logs(reading, &fault) && api->over_budget && !had_budget)
        return error_propagate(error, g_steal_pointer(&fault));
    g_autoptr(GBytes) text = g_bytes_new(reading->kept->data, reading->kept->len);
    if (fault && !is_enough(reading, text) && !api_is_gone(g_steal_pointer(&fault), error))
        return FALSE;

    g_autoptr(StepLog) log = build_log_new();
    log->is_cut = reading->is_cut || fault;
    diagnose(api->config, text, reading->failed->builder->name, log);
    gboolean end_shows_why = FALSE;
    char *fingerprint = fingerprint_of_tests(reading->logs);
    if (!fingerprint && !reading->failed->sequel &&
        (fingerprint = fingerprint_of_end(api->config, text, &end_shows_why)) && !end_shows_why &&
        build_log_shows_why(log))
        g_clear_pointer(&fingerprint, g_free);
    text_replace(&step->fingerprint, fingerprint ? fingerprint : g_strdup(""));

    const Step *earlier = reading->failed->earlier;
    gboolean is_shared = earlier && shows_the_same(log, earlier->log);
    step->log = is_shared ? share(earlier->log) : g_steal_pointer(&log);
    *kept = is_shared ? NULL : g_steal_pointer(&text);
    return TRUE;
}

static char *heading_of(const cJSON *json, const Step *step)
{
    g_autofree char *state = api_line(api_text(json, "state_string"), NAME_CHARS);
    return json ? g_strdup_printf("Step %" G_GINT64_FORMAT " (%s) failure: %s",
                                  api_number(json, "number"), step->name, state)
                : g_strdup("");
}

gboolean step_log_read(Api *api, const FailedStep *failed, Step *step, GBytes **kept,
                       GError **error)
{
    g_auto(StepReading) reading = {api, failed, heading_of(failed->json, step),
                                   .kept = g_byte_array_new()};
    GError *fault = NULL;
    g_autofree char *fingerprint = NULL;
    if (failed->json && (reading.logs = list_logs(&reading, failed->json, &fault))) {
        reading.main = main_log(reading.logs);
        find_fingerprint(&reading, &fingerprint, &fault);
    }
    if (fault && !api_is_gone(fault, error))
        return FALSE;
    if (reading.main) {
        g_autofree char *slug = api_line(api_text(reading.main, "slug"), NAME_CHARS);
        g_autofree char *escaped = g_uri_escape_string(slug, NULL, FALSE);
        text_replace(&step->log_page, g_strdup_printf("/steps/%" G_GINT64_FORMAT "/logs/%s",
                                                      api_number(failed->json, "number"), escaped));
    }
    if (!failed->earlier || g_strcmp0(fingerprint, failed->earlier->fingerprint) != 0)
        return read_whole(&reading, step, kept, error);
    step->log = share(failed->earlier->log);
    text_replace(&step->fingerprint, g_steal_pointer(&fingerprint));
    return TRUE;
}
