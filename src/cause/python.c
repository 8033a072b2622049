/* Python tracebacks: lldb's tests, lit itself, and the scripts that run builds. */
#include "cause/path.h"
#include "cause/rule.h"

#include <string.h>

#define MAX_DETAIL_LINES 40

static Pattern frame = PATTERN("^\\s++File \"(?<file>[^\"]++)\", line (?<line>\\d++)");

/* Higher for frames nearer to the fault: the test's own file, then any in the repository. */
static int weigh_frame(const Block *block, const char *text)
{
    g_autofree char *path = pattern_capture(&frame, text, 1);
    if (!path)
        return 0;
    g_autofree char *relative = path_in_repository(path);
    if (block->lit_test && strcmp(path_name(block->lit_test), path_name(path)) == 0)
        return 4;
    if (relative)
        return 3;
    return line_has_any(path, WORDS("/lib/python", "\\Lib\\", "\\lib\\", "<frozen")) ? 1 : 2;
}

/* The line below the exception that says what its own first line leaves out; -1 if none. */
static int find_detail(const Block *block, int exception)
{
    const char *text = block_text(block, exception);
    int end = block_find(block, exception + 1, MAX_DETAIL_LINES,
                         WORDS("Config=", "==========", "----------", "Traceback (most"));
    int count = (end < 0 ? MAX_DETAIL_LINES : end - exception) - 1;
    int detail = block_find(block, exception + 1, count,
                            WORDS("(was not found)", "(was found)", "error: ", "*** "));
    if (detail < 0 && count > 0 && g_str_has_suffix(text, ":"))
        return exception + 1;
    return detail;
}

/* Outside lit, unittest's heading is the only place with the test's name. */
static void name_test(Clue *clue, const Hit *hit)
{
    static Pattern heading = PATTERN("^(?:FAIL|ERROR): (\\w++) \\((?:\\w++\\.)*?(\\w++)"
                                     "(?:\\.\\1)?\\)");
    int index = block_find(hit->block, hit->index - 1, -3, WORDS("FAIL: ", "ERROR: "));
    g_autoptr(GMatchInfo) match = pattern_match(&heading, block_text(hit->block, index));
    if (!match || block_is_test(hit->block))
        return;
    g_autofree char *method = pattern_group(match, 1);
    g_autofree char *class_name = pattern_group(match, 2);
    clue->cause->test = g_strjoin(".", class_name, method, NULL);
    clue->cause->kind = KIND_TEST;
}

static gboolean refine_traceback(Clue *clue, const Hit *hit)
{
    const Block *block = hit->block;
    int exception = hit->index + 1, culprit = -1, heaviest = 1;
    for (; *block_text(block, exception) == ' '; exception++) {
        int weight = weigh_frame(block, block_text(block, exception));
        if (weight >= heaviest) {
            heaviest = weight;
            culprit = exception;
        }
    }
    const char *text = block_text(block, exception);
    if (!g_ascii_isalpha(*text) && *text != '_')
        return FALSE;
    /* A script that passes on the failure of its command adds nothing. */
    if (!block_is_test(block) && line_has_any(text, WORDS("CalledProcessError", "SystemExit")))
        return FALSE;

    /* A library's own exception, which it turned into the one that the caller saw. */
    if (heaviest == 1 && block_find(block, exception + 1, MAX_DETAIL_LINES,
                                    WORDS("During handling of the", "was the direct cause")) >= 0)
        return FALSE;

    int detail = find_detail(block, exception);
    g_autoptr(GString) summary = g_string_new(text);
    g_string_replace(summary, "False is not true : ", "", 1);
    g_string_replace(summary, "lldbsuite.test_event.build_exception.", "", 1);
    clue_say(clue, "%s %s", summary->str, line_unindented(block_text(block, detail)));
    rule_read_place(clue, &frame, block_text(block, culprit));
    name_test(clue, hit);
    if (culprit >= 0 && culprit + 1 < exception)
        clue_quote(clue, block, culprit + 1);
    clue_quote(clue, block, detail);
    clue_quote(clue, block, exception);
    clue_quote(clue, block, culprit);
    /* A build script's traceback comes second to the error of the tool that it ran. */
    if (!block_is_test(block) && !clue->cause->test)
        clue->rank = RANK_ERROR;
    /* So does that of a test's script, such as the one that runs clang-tidy and FileCheck. */
    else if (detail < 0 && strstr(text, "CalledProcessError"))
        clue->rank = RANK_GUESS;
    return TRUE;
}

/* A syntax error has no traceback, and an excerpt may have lost it. */
static gboolean refine_exception(Clue *clue, const Hit *hit)
{
    int above = block_find(hit->block, hit->index - 1, -4, WORDS("  File \""));
    rule_read_place(clue, &frame, block_text(hit->block, above));
    return TRUE;
}

Rule python_rules[] = {
    {"Traceback (most recent call last):", PATTERN("^Traceback "), USUAL_KIND, RANK_FAILURE,
     refine_traceback},
    {"CalledProcessError", PATTERN("CalledProcessError"), USUAL_KIND, RANK_NONE, NULL},
    {"Error: |Exception: ", PATTERN("^(?:\\w++\\.)*+[A-Z]\\w+(?:Error|Exception): "), USUAL_KIND,
     RANK_MESSAGE, refine_exception},
    {"UNEXPECTED SUCCESS: |unexpected successes=",
     PATTERN("^(?:UNEXPECTED SUCCESS: .+|FAILED \\(.*unexpected successes=.+)"), KIND_TEST,
     RANK_MISMATCH, NULL},
    {0},
};
