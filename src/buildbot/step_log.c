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

#define STEP_PATH                                                                                  \
    "builders/%" G_GINT64_FORMAT "/builds/%" G_GINT64_FORMAT "/steps/%" G_GINT64_FORMAT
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

char *step_log_start(Api *api, const FailedStep *step, int lines)
{
    g_autoptr(cJSON) chunks =
        api_list(api, "logchunks", STEP_PATH "/logs/stdio/contents?offset=0&limit=%d",
                 step->builder->id, step->build->number, api_number(step->json, "number"), lines);
    if (!api_tolerate(api, ERROR_DATA) && !api_tolerate(api, ERROR_NO_INPUT))
        return NULL;
    return text_clean(api_text(cJSON_GetArrayItem(chunks, 0), "content"), -1);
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

/* The order of `words` does not matter. */
static char *fingerprint_of(GPtrArray *words)
{
    list_sort(words, (GCompareFunc)strcmp);
    g_autofree char *text = list_join(words, "\n");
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
    return names->len && names->len < MOST_TEST_LOGS ? fingerprint_of(names) : NULL;
}

/* Returns NULL if the end of `log` shows failed tests, but no summary that lists them all. Sets
 * *shows_why if that end names a cause or a test. */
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
    return fingerprint_of(signatures);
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

static cJSON *list_logs(const StepReading *reading, const cJSON *step)
{
    const FailedStep *failed = reading->failed;
    return api_list(reading->api, "logs", STEP_PATH "/logs", failed->builder->id,
                    failed->build->number, api_number(step, "number"));
}

/* Adds the heading and what matters of `log`, which may be NULL. After an error, that is the part
 * which did arrive. */
static gboolean keep_log(StepReading *reading, const cJSON *log, gboolean goes_first)
{
    g_autoptr(LogExcerpt) excerpt = log_excerpt_new(reading->heading, reading->api->config->rules);
    LogInfo info = info_of(log);
    gboolean answered = !log || log_pages_read(reading->api, &info, excerpt, &reading->is_cut);
    g_autoptr(GBytes) kept = log_excerpt_finish(excerpt);
    (goes_first ? g_byte_array_prepend : g_byte_array_append)(
        reading->kept, g_bytes_get_data(kept, NULL), g_bytes_get_size(kept));
    return answered;
}

static gboolean keep_logs(StepReading *reading)
{
    if (!keep_log(reading, reading->main, FALSE))
        return FALSE;
    /* The tests' own logs stand in for what was cut. They go before the summary, which only names
     * the tests. */
    const cJSON *log = NULL;
    cJSON_ArrayForEach (log, reading->logs)
        if (reading->is_cut && is_test_log(log) && score_log(log) && !keep_log(reading, log, TRUE))
            return FALSE;
    const cJSON *sequel = reading->failed->sequel;
    g_autoptr(cJSON) more = sequel ? list_logs(reading, sequel) : NULL;
    return !sequel || (more && keep_log(reading, main_log(more), FALSE));
}

/* Returns NULL unless it can be had without reading the whole log. */
static char *early_fingerprint(const StepReading *reading)
{
    const Step *earlier = reading->failed->earlier;
    LogInfo info = info_of(reading->main);
    char *fingerprint = fingerprint_of_tests(reading->logs);
    if (fingerprint || !earlier || !*earlier->fingerprint || info.lines <= SHORT_LOG_LINES)
        return fingerprint;
    g_autoptr(LogExcerpt) excerpt = log_excerpt_new(reading->heading, NULL);
    if (!log_pages_read_end(reading->api, &info, END_LINES, excerpt))
        return NULL;
    g_autoptr(GBytes) end = log_excerpt_finish(excerpt);
    return fingerprint_of_end(reading->api->config, end, &(gboolean){FALSE});
}

/* Returns "" if a later log that ends alike may still show something else. */
static char *fingerprint_of_whole(const StepReading *reading, const StepLog *log)
{
    char *of_tests = fingerprint_of_tests(reading->logs);
    if (of_tests || reading->failed->sequel)
        return of_tests ? of_tests : g_strdup("");
    gboolean end_shows_why = FALSE;
    g_autofree char *of_end = fingerprint_of_end(reading->api->config, log->text, &end_shows_why);
    return g_strdup(of_end && (end_shows_why || !build_log_shows_why(log)) ? of_end : "");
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

static gboolean read_whole(StepReading *reading, Step *step)
{
    Api *api = reading->api;
    gboolean had_budget = api_has_half_the_budget(api);
    gboolean answered = keep_logs(reading);
    /* If other requests have spent the budget, the next run can read the whole log. */
    if (!answered && api->over_budget && !had_budget)
        return FALSE;
    g_autoptr(StepLog) log = build_log_new();
    log->text = g_bytes_new(reading->kept->data, reading->kept->len);
    log->is_cut = reading->is_cut;
    if (!answered && is_enough(reading, log->text)) {
        g_clear_error(&api->error);
        log->is_cut = TRUE;
    }
    if (!api_tolerate(api, ERROR_NO_INPUT))
        return FALSE;
    diagnose(api->config, log->text, reading->failed->builder->name, log);
    text_replace(&step->fingerprint, fingerprint_of_whole(reading, log));
    const Step *earlier = reading->failed->earlier;
    step->log =
        earlier && shows_the_same(log, earlier->log) ? share(earlier->log) : g_steal_pointer(&log);
    return TRUE;
}

static char *heading_of(const cJSON *json, const Step *step)
{
    g_autofree char *state = api_line(api_text(json, "state_string"), NAME_CHARS);
    return json ? g_strdup_printf("Step %" G_GINT64_FORMAT " (%s) failure: %s",
                                  api_number(json, "number"), step->name, state)
                : g_strdup("");
}

gboolean step_log_read(Api *api, const FailedStep *failed, Step *step)
{
    g_auto(StepReading) reading = {api, failed, heading_of(failed->json, step),
                                   .kept = g_byte_array_new()};
    g_autofree char *fingerprint = NULL;
    if (failed->json && (reading.logs = list_logs(&reading, failed->json))) {
        reading.main = main_log(reading.logs);
        fingerprint = early_fingerprint(&reading);
    }
    if (!api_tolerate(api, ERROR_NO_INPUT))
        return FALSE;
    if (reading.main) {
        g_autofree char *slug = api_line(api_text(reading.main, "slug"), NAME_CHARS);
        g_autofree char *escaped = g_uri_escape_string(slug, NULL, FALSE);
        text_replace(&step->log_page, g_strdup_printf("/steps/%" G_GINT64_FORMAT "/logs/%s",
                                                      api_number(failed->json, "number"), escaped));
    }
    if (!failed->earlier || g_strcmp0(fingerprint, failed->earlier->fingerprint) != 0)
        return read_whole(&reading, step);
    step->log = share(failed->earlier->log);
    text_replace(&step->fingerprint, g_steal_pointer(&fingerprint));
    return TRUE;
}
