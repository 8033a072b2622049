#include "cause/marker.h"

#include "base/pattern.h"
#include "cause/path.h"

#include <string.h>

#define STARS "********************"
#define MAX_NAME_BYTES 1024

typedef struct {
    const char *prefix;
    MarkerType type;
    LitOutcome outcome;
    const char *name_ends; /* the name runs from the prefix to one of these; NULL for no name */
} MarkerPrefix;

static const MarkerPrefix unit_prefixes[] = {
    {"[ RUN      ] ", MARKER_UNIT_START, 0, " "},
    {"[       OK ] ", MARKER_UNIT_PASS, 0, NULL},
    {"[  SKIPPED ] ", MARKER_UNIT_PASS, 0, NULL},
    {"[  FAILED  ] ", MARKER_UNIT_FAILURE, 0, " ,"},
    {0},
};

static const MarkerPrefix result_prefixes[] = {
    {"PASS: ", MARKER_LIT_PASS, 0, NULL},
    {"XFAIL: ", MARKER_LIT_PASS, 0, NULL},
    {"UNSUPPORTED: ", MARKER_LIT_PASS, 0, NULL},
    {"FLAKYPASS: ", MARKER_LIT_PASS, 0, NULL},
    {"SKIPPED: ", MARKER_LIT_PASS, 0, NULL},
    {"EXCLUDED: ", MARKER_LIT_PASS, 0, NULL},
    {"FAIL: ", MARKER_LIT_FAILURE, OUTCOME_FAILED, ""},
    {"UNRESOLVED: ", MARKER_LIT_FAILURE, OUTCOME_FAILED, ""},
    {"TIMEOUT: ", MARKER_LIT_FAILURE, OUTCOME_TIMED_OUT, ""},
    {"XPASS: ", MARKER_LIT_FAILURE, OUTCOME_PASSED_UNEXPECTEDLY, ""},
    {"NOEXE: ", MARKER_LIT_FAILURE, OUTCOME_NOT_BUILT, ""},
    {0},
};

static const MarkerPrefix other_prefixes[] = {
    {"@@@BUILD_STEP ", MARKER_SUBSTEP, 0, "@"},
    {"@@@STEP_FAILURE", MARKER_STEP_END, 0, NULL},
    {"@@@STEP_WARNINGS", MARKER_STEP_WARNINGS, 0, NULL},
    {"@@@STEP_EXCEPTION", MARKER_STEP_END, 0, NULL},
    {"program finished with exit code 0", MARKER_PROGRESS, 0, NULL},
    {"program finished with exit code", MARKER_STEP_END, 0, NULL},
    {"ninja: build stopped", MARKER_STEP_END, 0, NULL},
    {"command timed out: ", MARKER_STEP_TIMEOUT, 0, NULL},
    {"Failed Tests (", MARKER_LIT_LIST, OUTCOME_FAILED, NULL},
    {"Failing Tests (", MARKER_LIT_LIST, OUTCOME_FAILED, NULL},
    {"Unresolved Tests (", MARKER_LIT_LIST, OUTCOME_FAILED, NULL},
    {"Timed Out Tests (", MARKER_LIT_LIST, OUTCOME_TIMED_OUT, NULL},
    {"Unexpectedly Passed Tests (", MARKER_LIT_LIST, OUTCOME_PASSED_UNEXPECTEDLY, NULL},
    {"Executable Missing Tests (", MARKER_LIT_LIST, OUTCOME_NOT_BUILT, NULL},
    {"Script:", MARKER_LIT_SCRIPT, 0, NULL},
    {"Script(shard):", MARKER_LIT_SCRIPT, 0, NULL},
    {"Command Output (", MARKER_LIT_SECTION, 0, NULL},
    {"# RUN: at line ", MARKER_LIT_RUN, 0, NULL},
    {"RUN: at line ", MARKER_LIT_RUN, 0, NULL},
    {"+ : 'RUN: at line ", MARKER_LIT_RUN, 0, NULL},
    {"$ \":\" \"RUN: at line ", MARKER_LIT_RUN, 0, NULL},
    {"# COMPILED WITH", MARKER_LIT_RUN, 0, NULL},
    {"# EXECUTED AS", MARKER_LIT_RUN, 0, NULL},
    {"# executed command: ", MARKER_LIT_COMMAND, 0, NULL},
    {"$ \"", MARKER_LIT_COMMAND, 0, NULL},
    {"# error: command ", MARKER_LIT_COMMAND_FAILED, 0, NULL},
    {"error: command failed with exit status", MARKER_LIT_COMMAND_FAILED, 0, NULL},
    {"Exit Code: ", MARKER_LIT_EXIT_CODE, 0, " "},
    {0},
};

void marker_clear(Marker *marker)
{
    g_free(marker->name);
    g_free(marker->exit_code);
}

static Marker named(MarkerType type, const char *name, gsize length)
{
    return (Marker){.type = type,
                    .name = g_utf8_make_valid(name, (gssize)MIN(length, MAX_NAME_BYTES))};
}

static Marker read_prefix(const char *text, const MarkerPrefix *prefixes)
{
    for (; prefixes->prefix; prefixes++) {
        const char *rest = *text == *prefixes->prefix ? line_after(text, prefixes->prefix) : NULL;
        if (!rest)
            continue;
        Marker marker = {.type = prefixes->type};
        if (prefixes->name_ends)
            marker = named(marker.type, rest, strcspn(rest, prefixes->name_ends));
        marker.outcome = prefixes->outcome;
        return marker;
    }
    return (Marker){0};
}

/* "FAIL: SUITE :: PATH (1 of 2)". lldb's tests print lines like it, but without the count. */
static Marker read_result(const char *text)
{
    const char *count = g_ascii_isupper(*text) ? strrchr(text, '(') : NULL;
    if (!count || !g_ascii_isdigit(count[1]) || !strstr(count, " of ") || !strstr(text, " :: "))
        return (Marker){0};
    Marker marker = read_prefix(text, result_prefixes);
    char *end = marker.name ? g_strrstr(marker.name, " (") : NULL;
    if (end)
        *end = '\0';
    return marker;
}

static Marker read_between(const char *text, const char *opening, const char *closing,
                           MarkerType type)
{
    const char *name = text ? line_after(text, opening) : NULL;
    const char *end = name ? strstr(name, closing) : NULL;
    return end ? named(type, name, end - name) : (Marker){0};
}

static Marker read_target(const char *text)
{
    const char *target = line_after(text, "FAILED: ");
    if (!target)
        return (Marker){0};
    const char *code = line_after(target, "[code=");
    if (code)
        target = line_unindented(target + strcspn(target, " "));
    /* Bazel ends with "FAILED: Build did NOT complete successfully". */
    if (line_after(target, "Build did NOT"))
        return (Marker){.type = MARKER_STEP_END};
    Marker marker = named(MARKER_FAILED_TARGET, target, strcspn(target, " "));
    g_strdelimit(marker.name, "\\", '/');
    marker.exit_code = code ? g_strndup(code, strspn(code, G_CSET_DIGITS "-")) : NULL;
    return marker;
}

/* "make[2]: *** [FILE:LINE: TARGET] Error 1" */
static Marker read_recipe(const char *text)
{
    static Pattern failure =
        PATTERN("^g?make(?:\\[\\d++\\])?: \\*\\*\\* \\[(?:\\S++ )?([^\\s\\]]++)\\] Error \\d++$");
    g_autofree char *target =
        line_after(text + (*text == 'g'), "make") ? pattern_capture(&failure, text, 1) : NULL;
    /* The outer make processes only repeat the failure. */
    if (!target || strcmp(path_name(target), "all") == 0 || strcmp(path_name(target), "rule") == 0)
        return (Marker){0};
    return named(MARKER_FAILED_RECIPE, target, strlen(target));
}

static Marker read_unframed(const char *text)
{
    const char *number = line_after(text, "Step ");
    Marker marker = read_result(text);
    if (!marker.type)
        marker = read_prefix(text, other_prefixes);
    if (!marker.type)
        marker = read_target(text);
    if (!marker.type)
        marker = read_recipe(text);
    if (!marker.type)
        marker = read_between(text, STARS " TEST '", "' FAILED *", MARKER_LIT_BANNER);
    if (!marker.type && number)
        marker =
            read_between(number + strspn(number, G_CSET_DIGITS), " (", ") failure:", MARKER_STEP);
    if (marker.type)
        return marker;
    if (strcmp(text, STARS) == 0)
        return (Marker){.type = MARKER_LIT_END};
    if (line_is_progress(text))
        return (Marker){.type = MARKER_PROGRESS};
    return (Marker){.type = strstr(text, " # RUN: at line ") ? MARKER_LIT_RUN : MARKER_NONE};
}

Marker marker_read(const LogLine *line)
{
    Marker marker = read_prefix(line->text, unit_prefixes);
    return marker.type || line->framed ? marker : read_unframed(line->text);
}
