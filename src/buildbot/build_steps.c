#include "buildbot/build_steps.h"

#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "buildbot/change_json.h"
#include "buildbot/step_log.h"
#include "buildbot/timeline.h"
#include "model/address.h"
#include "store/builders.h"
#include "store/builds.h"
#include "store/changes.h"
#include "store/step_logs.h"

#include <string.h>

#define NAME_CHARS 100
#define MOST_FAILED_STEPS 8
#define MOST_CHECKOUTS 4
#define CHECKOUT_LINES 2000
#define CMAKE_CHARS 4000
/* On an annotated builder this step holds the whole log, and its parts follow as steps. */
#define PARENT_STEP "annotate"

typedef struct {
    const Poller *poller;
    BuilderState *builder;
    Build *build;
    Build *earlier;     /* the failed build before it that was read; may be NULL */
    GPtrArray *steps;   /* cJSON *, by number: those that ran */
    gboolean has_log;   /* some failed step's log has been read */
    gboolean shows_why; /* and it shows a cause */
} BuildReading;

static gboolean is_checkout(const cJSON *step)
{
    static Pattern name = PATTERN("(?i)^(?:update|checkout|clone|git)(?![a-z])");
    return pattern_test(&name, api_text(step, "name"));
}

/* Such a step may fail without failing the build, and the API does not say so. */
static gboolean is_cleaning(const cJSON *step)
{
    static Pattern name = PATTERN("(?i)^(?:clean(?:up)?|clobber|remove|rm(?:dir)?)(?![a-z])");
    return pattern_test(&name, api_text(step, "name"));
}

static int result_of(const cJSON *step)
{
    return (int)MIN(api_number(step, "results"), RESULT_CANCELLED);
}

/* A script whose checkout fails may still end well. */
static gboolean built_nothing(const GPtrArray *steps)
{
    static Pattern work =
        PATTERN("(?i)(?<![a-z])(?:build|compile|make|ninja|test|check)s?(?![a-z])");
    const cJSON *last = NULL;
    EACH (const cJSON, step, steps) {
        if (is_cleaning(step))
            continue;
        if (!is_checkout(step) && pattern_test(&work, api_text(step, "name")))
            return FALSE;
        last = step;
    }
    return last && is_checkout(last);
}

/* The sanitizer builders print a test's report in the step "sanitizer logs: STEP". */
static const cJSON *find_sequel(const GPtrArray *steps, const cJSON *failed)
{
    g_autofree char *ending = g_strconcat(": ", api_text(failed, "name"), NULL);
    EACH (const cJSON, step, steps)
        if (g_str_has_suffix(api_text(step, "name"), ending))
            return step;
    return NULL;
}

/* `json` may be NULL. */
static gboolean read_log(BuildReading *reading, const cJSON *json, Step *step)
{
    const Step *earlier = reading->earlier ? build_step(reading->earlier, step->name) : NULL;
    FailedStep failed = {reading->builder, reading->build, json,
                         json ? find_sequel(reading->steps, json) : NULL,
                         earlier && earlier->log ? earlier : NULL};
    if (!step_log_read(reading->poller->api, &failed, step))
        return FALSE;
    reading->has_log = TRUE;
    reading->shows_why |= build_log_shows_why(step->log);
    return TRUE;
}

typedef enum { CLASS_ORDINARY, CLASS_PARENT, CLASS_CLEANING } StepClass;

static StepClass class_of(const cJSON *step)
{
    return strcmp(api_text(step, "name"), PARENT_STEP) == 0 ? CLASS_PARENT
           : is_cleaning(step)                              ? CLASS_CLEANING
                                                            : CLASS_ORDINARY;
}

static gboolean read_logs(BuildReading *reading, StepClass class)
{
    for (guint i = 0, read = 0; i < reading->steps->len && read < MOST_FAILED_STEPS; i++) {
        const cJSON *json = reading->steps->pdata[i];
        if (!build_is_failure(result_of(json)) || class_of(json) != class)
            continue;
        if (!read_log(reading, json, reading->build->steps->pdata[i]))
            return FALSE;
        read++;
    }
    return TRUE;
}

static gboolean read_failed_steps(BuildReading *reading)
{
    GPtrArray *steps = reading->build->steps;
    EACH (const cJSON, json, reading->steps) {
        g_autofree char *name = api_line(api_text(json, "name"), NAME_CHARS);
        g_ptr_array_add(steps, build_step_new(name, result_of(json)));
    }
    /* A child that fails within seconds may show success, so the parent is the fallback. */
    if (!read_logs(reading, CLASS_ORDINARY) ||
        (!reading->shows_why && !read_logs(reading, CLASS_PARENT)) ||
        (!reading->has_log && !read_logs(reading, CLASS_CLEANING)))
        return FALSE;
    if (reading->has_log)
        return TRUE;
    Step *nameless = build_step_new("", RESULT_FAILURE);
    g_ptr_array_add(steps, nameless);
    return read_log(reading, NULL, nameless);
}

static char *read_start(const BuildReading *reading, const cJSON *step, int lines)
{
    FailedStep place = {reading->builder, reading->build, .json = step};
    return step_log_start(reading->poller->api, &place, lines);
}

/* No change records the commits of other repositories, but a Git step ends by printing one. */
static gboolean read_checkouts(const BuildReading *reading)
{
    static Pattern last_sha = PATTERN("(?s).*(?<![0-9a-f])([0-9a-f]{40})\\b");
    Build *build = reading->build;
    g_autoptr(GString) checkouts = g_string_new(NULL);
    int read = 0;
    EACH (const cJSON, step, reading->steps) {
        if (!is_checkout(step) || build_is_failure(result_of(step)) || read++ >= MOST_CHECKOUTS)
            continue;
        g_autofree char *log = read_start(reading, step, CHECKOUT_LINES);
        if (!log)
            return FALSE;
        gboolean is_own = build->revision && strstr(log, build->revision);
        g_autofree char *sha = is_own ? NULL : pattern_capture(&last_sha, log, 1);
        g_autofree char *name = api_line(api_text(step, "name"), NAME_CHARS);
        if (sha && !changes_position(reading->poller->context->store, sha))
            g_string_append_printf(checkouts, "%s %s\n", sha, name);
    }
    text_replace(&build->checkouts, g_strdup(checkouts->str));
    return TRUE;
}

/* A log's first line is the command, behind the letter of its stream. */
static gboolean read_cmake(const BuildReading *reading, gint64 max_age)
{
    static Pattern name = PATTERN("(?i)(?<![a-z])cmake(?![a-z])"),
                   command = PATTERN("^h(.*cmake.*)");
    BuilderState *builder = reading->builder;
    if (reading->poller->context->now - builder->cmake_read <= max_age)
        return TRUE;
    EACH (const cJSON, step, reading->steps) {
        if (!pattern_test(&name, api_text(step, "name")) || is_cleaning(step))
            continue;
        g_autofree char *log = read_start(reading, step, 1);
        if (!log)
            return FALSE;
        g_autofree char *line = pattern_capture(&command, log, 1);
        if (line) {
            address_mask(line);
            text_replace(&builder->cmake, api_line(line, CMAKE_CHARS));
        }
        builder->cmake_read = reading->poller->context->now;
        break;
    }
    return TRUE;
}

/* Without a position, only Buildbot's changes can tell a rebuild of an older commit. */
static gboolean check_order(const BuildReading *reading)
{
    Build *build = reading->build;
    if (build->position || !build->revision)
        return TRUE;
    g_autoptr(Build) before =
        builds_failed_before(reading->poller->context->store, reading->builder->key, build, FALSE);
    gboolean is_older = FALSE;
    if (before && before->revision && !g_str_equal(before->revision, build->revision) &&
        !change_json_is_older(reading->poller->api, build->revision, before->revision, &is_older))
        return FALSE;
    build->kind = is_older ? BUILD_VOID : build->kind;
    return TRUE;
}

static gboolean read_unread(BuildReading *reading)
{
    Build *build = reading->build;
    gboolean is_pass = build_is_pass(build->result);
    if (!check_order(reading) || (!is_pass && !read_failed_steps(reading)))
        return FALSE;
    build->steps_state =
        is_pass && built_nothing(reading->steps) ? STEPS_BUILT_NOTHING : STEPS_READ;
    if (is_pass && build->steps_state == STEPS_READ && reading->steps->len)
        builders_set_last_step(reading->poller->context->store, reading->builder->key,
                               api_text(reading->steps->pdata[reading->steps->len - 1], "name"));
    /* The command can wait until the causes of all red builders are known. */
    if (!reading->builder->watched_since || build->need == NEED_RED_NOW ||
        !api_has_half_the_budget(reading->poller->api))
        return TRUE;
    return read_cmake(reading, WEEK);
}

static int compare_numbers(gconstpointer a, gconstpointer b)
{
    return COMPARE(api_number(a, "number"), api_number(b, "number"));
}

static gboolean read_build(BuildReading *reading)
{
    Api *api = reading->poller->api;
    gint64 id = reading->builder->id;
    g_autoptr(cJSON) all =
        id < 0 ? NULL
               : api_list(api, "steps",
                          "builders/%" G_GINT64_FORMAT "/builds/%" G_GINT64_FORMAT "/steps", id,
                          reading->build->number);
    if (!api_tolerate(api, ERROR_NO_INPUT))
        return FALSE;
    g_autoptr(GPtrArray) steps = reading->steps = g_ptr_array_new();
    cJSON *step = NULL;
    cJSON_ArrayForEach (step, all) {
        if (api_number(step, "number") < 0)
            return api_reject(api);
        if (api_number(step, "results") != RESULT_SKIPPED)
            g_ptr_array_add(steps, step);
    }
    list_sort(steps, compare_numbers);
    if (!reading->build->steps_state)
        return read_unread(reading);
    /* A failure begins beside this build, and an alert may follow. */
    return read_checkouts(reading) && read_cmake(reading, DAY);
}

static void save(const BuildReading *reading)
{
    Store *store = reading->poller->context->store;
    Build *build = reading->build;
    EACH (Step, step, build->steps)
        if (step->log)
            step_logs_put(store, reading->builder->key, step->log, build->ended);
    build->need = NEED_NONE;
    build->tries = 0;
    builds_update(store, reading->builder->key, build);
    builders_put(store, reading->builder);
}

gboolean build_steps_read(const Poller *poller, const char *builder, Build *build, GError **error)
{
    Store *store = poller->context->store;
    g_autoptr(BuilderState) state = builders_find(store, builder);
    if (!state)
        return store_check(store, error);
    g_autoptr(Build) earlier = builds_failed_before(store, state->key, build, TRUE);
    BuildReading reading = {poller, state, build, .earlier = earlier};
    gboolean answered = read_build(&reading);

    store_begin(store);
    if (answered)
        save(&reading);
    else if (poll_failure_counts(poller))
        builds_set_problem(store, state->key, build, poller->api->problem,
                           poller->context->now + poll_backoff(build->tries + 1));
    builders_mark_changed(store, builder, build->started);
    timeline_follow(poller, builder);
    return store_commit(store, error);
}
