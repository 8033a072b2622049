#include "cause/mark.h"

#include "base/pattern.h"
#include "cause/path.h"

#include <string.h>

#define STARS "********************"
#define MAX_NAME_BYTES 1024

typedef struct {
    const char *prefix;
    MarkType type;
    Outcome outcome;
    const char *name_ends; /* the name runs from the prefix to one of these; NULL for no name */
} Prefix;

static const Prefix unit_prefixes[] = {
    {"[ RUN      ] ", MARK_UNIT_START, 0, " "},
    {"[       OK ] ", MARK_UNIT_PASS, 0, NULL},
    {"[  SKIPPED ] ", MARK_UNIT_PASS, 0, NULL},
    {"[  FAILED  ] ", MARK_UNIT_FAILURE, 0, " ,"},
    {0},
};

static const Prefix result_prefixes[] = {
    {"PASS: ", MARK_LIT_PASS, 0, NULL},
    {"XFAIL: ", MARK_LIT_PASS, 0, NULL},
    {"UNSUPPORTED: ", MARK_LIT_PASS, 0, NULL},
    {"FLAKYPASS: ", MARK_LIT_PASS, 0, NULL},
    {"SKIPPED: ", MARK_LIT_PASS, 0, NULL},
    {"EXCLUDED: ", MARK_LIT_PASS, 0, NULL},
    {"FAIL: ", MARK_LIT_FAILURE, OUTCOME_FAILED, ""},
    {"UNRESOLVED: ", MARK_LIT_FAILURE, OUTCOME_FAILED, ""},
    {"TIMEOUT: ", MARK_LIT_FAILURE, OUTCOME_TIMED_OUT, ""},
    {"XPASS: ", MARK_LIT_FAILURE, OUTCOME_PASSED_UNEXPECTEDLY, ""},
    {"NOEXE: ", MARK_LIT_FAILURE, OUTCOME_NOT_BUILT, ""},
    {0},
};

static const Prefix other_prefixes[] = {
    {"@@@BUILD_STEP ", MARK_SUBSTEP, 0, "@"},
    {"@@@STEP_FAILURE", MARK_STEP_END, 0, NULL},
    {"@@@STEP_EXCEPTION", MARK_STEP_END, 0, NULL},
    {"program finished with exit code 0", MARK_PROGRESS, 0, NULL},
    {"program finished with exit code", MARK_STEP_END, 0, NULL},
    {"ninja: build stopped", MARK_STEP_END, 0, NULL},
    {"command timed out: ", MARK_STEP_TIMEOUT, 0, NULL},
    {"Failed Tests (", MARK_LIT_LIST, OUTCOME_FAILED, NULL},
    {"Failing Tests (", MARK_LIT_LIST, OUTCOME_FAILED, NULL},
    {"Unresolved Tests (", MARK_LIT_LIST, OUTCOME_FAILED, NULL},
    {"Timed Out Tests (", MARK_LIT_LIST, OUTCOME_TIMED_OUT, NULL},
    {"Unexpectedly Passed Tests (", MARK_LIT_LIST, OUTCOME_PASSED_UNEXPECTEDLY, NULL},
    {"Executable Missing Tests (", MARK_LIT_LIST, OUTCOME_NOT_BUILT, NULL},
    {"Script:", MARK_LIT_SCRIPT, 0, NULL},
    {"Script(shard):", MARK_LIT_SCRIPT, 0, NULL},
    {"Command Output (", MARK_LIT_SECTION, 0, NULL},
    {"# RUN: at line ", MARK_LIT_RUN, 0, NULL},
    {"RUN: at line ", MARK_LIT_RUN, 0, NULL},
    {"+ : 'RUN: at line ", MARK_LIT_RUN, 0, NULL},
    {"$ \":\" \"RUN: at line ", MARK_LIT_RUN, 0, NULL},
    {"# COMPILED WITH", MARK_LIT_RUN, 0, NULL},
    {"# EXECUTED AS", MARK_LIT_RUN, 0, NULL},
    {"# executed command: ", MARK_LIT_COMMAND, 0, NULL},
    {"$ \"", MARK_LIT_COMMAND, 0, NULL},
    {"# error: command ", MARK_LIT_COMMAND_FAILED, 0, NULL},
    {"error: command failed with exit status", MARK_LIT_COMMAND_FAILED, 0, NULL},
    {"Exit Code: ", MARK_LIT_EXIT_CODE, 0, " "},
    {0},
};

void mark_clear(Mark *mark)
{
    g_free(mark->name);
    g_free(mark->exit_code);
}

static Mark named(MarkType type, const char *name, gsize length)
{
    return (Mark){.type = type,
                  .name = g_utf8_make_valid(name, (gssize)MIN(length, MAX_NAME_BYTES))};
}

static Mark read_prefix(const char *text, const Prefix *prefixes)
{
    for (; prefixes->prefix; prefixes++) {
        const char *rest = *text == *prefixes->prefix ? line_after(text, prefixes->prefix) : NULL;
        if (!rest)
            continue;
        Mark mark = {.type = prefixes->type};
        if (prefixes->name_ends)
            mark = named(mark.type, rest, strcspn(rest, prefixes->name_ends));
        mark.outcome = prefixes->outcome;
        return mark;
    }
    return (Mark){0};
}

/* "FAIL: SUITE :: PATH (1 of 2)". lldb's tests print lines like it, but without the count. */
static Mark read_result(const char *text)
{
    const char *count = g_ascii_isupper(*text) ? strrchr(text, '(') : NULL;
    if (!count || !g_ascii_isdigit(count[1]) || !strstr(count, " of ") || !strstr(text, " :: "))
        return (Mark){0};
    Mark mark = read_prefix(text, result_prefixes);
    char *end = mark.name ? g_strrstr(mark.name, " (") : NULL;
    if (end)
        *end = '\0';
    return mark;
}

static Mark read_between(const char *text, const char *opening, const char *closing, MarkType type)
{
    const char *name = text ? line_after(text, opening) : NULL;
    const char *end = name ? strstr(name, closing) : NULL;
    return end ? named(type, name, end - name) : (Mark){0};
}

static Mark read_target(const char *text)
{
    const char *target = line_after(text, "FAILED: ");
    if (!target)
        return (Mark){0};
    const char *code = line_after(target, "[code=");
    if (code)
        target = line_unindented(target + strcspn(target, " "));
    /* Bazel ends with "FAILED: Build did NOT complete successfully". */
    if (line_after(target, "Build did NOT"))
        return (Mark){.type = MARK_STEP_END};
    Mark mark = named(MARK_FAILED_TARGET, target, strcspn(target, " "));
    g_strdelimit(mark.name, "\\", '/');
    mark.exit_code = code ? g_strndup(code, strspn(code, G_CSET_DIGITS "-")) : NULL;
    return mark;
}

/* "make[2]: *** [FILE:LINE: TARGET] Error 1" */
static Mark read_recipe(const char *text)
{
    static Pattern failure =
        PATTERN("^g?make(?:\\[\\d++\\])?: \\*\\*\\* \\[(?:\\S++ )?([^\\s\\]]++)\\] Error \\d++$");
    g_autofree char *target =
        line_after(text + (*text == 'g'), "make") ? pattern_capture(&failure, text, 1) : NULL;
    /* The makes further out only pass the failure on. */
    if (!target || strcmp(path_name(target), "all") == 0 || strcmp(path_name(target), "rule") == 0)
        return (Mark){0};
    return named(MARK_FAILED_RECIPE, target, strlen(target));
}

static Mark read_unframed(const char *text)
{
    const char *number = line_after(text, "Step ");
    Mark mark = read_result(text);
    if (!mark.type)
        mark = read_prefix(text, other_prefixes);
    if (!mark.type)
        mark = read_target(text);
    if (!mark.type)
        mark = read_recipe(text);
    if (!mark.type)
        mark = read_between(text, STARS " TEST '", "' FAILED *", MARK_LIT_BANNER);
    if (!mark.type && number)
        mark = read_between(number + strspn(number, G_CSET_DIGITS), " (", ") failure:", MARK_STEP);
    if (mark.type)
        return mark;
    if (strcmp(text, STARS) == 0)
        return (Mark){.type = MARK_LIT_END};
    if (line_is_progress(text))
        return (Mark){.type = MARK_PROGRESS};
    return (Mark){.type = strstr(text, " # RUN: at line ") ? MARK_LIT_RUN : MARK_NONE};
}

Mark mark_read(const Line *line)
{
    Mark mark = read_prefix(line->text, unit_prefixes);
    return mark.type || line->framed ? mark : read_unframed(line->text);
}
