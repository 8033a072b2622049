/* Python tracebacks: lldb's tests, lit itself, and the scripts that run builds. */
#include "cause/rules/rules.h"

#define MAX_DETAIL_LINES 40
#define MAX_HEADING_LINES 4
#define TRACEBACK "Traceback (most recent call last):"

static Pattern frame = PATTERN("^\\s++File \"(?<file>[^\"]++)\", line (?<line>\\d++)");

/* Frames nearer to the fault score higher: the test's own file, then any in the repository. */
static int score_frame(const LogBlock *block, const char *text)
{
    g_autofree char *path = pattern_capture(&frame, text, 1);
    if (!path)
        return 0;
    g_autofree char *relative = llvm_relative_path(path);
    if (block->lit_test && strcmp(path_name(block->lit_test), path_name(path)) == 0)
        return 4;
    if (relative)
        return llvm_suite_of_file(relative) && !block->lit_test ? 4 : 3;
    return line_has_any(path, WORDS("/lib/python", "\\Lib\\", "\\lib\\", "<frozen")) ? 1 : 2;
}

/* Returns the line below the exception that has its details, or -1. */
static int find_detail(const LogBlock *block, int exception)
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
static void name_test(Candidate *candidate, const RuleHit *hit)
{
    static Pattern heading = PATTERN("^(?:FAIL|ERROR): (\\w++) \\((?:\\w++\\.)*?(\\w++)"
                                     "(?:\\.\\1)?\\)");
    int index = rule_find(hit, -3, WORDS("FAIL: ", "ERROR: "));
    g_autoptr(GMatchInfo) match = pattern_match(&heading, block_text(hit->block, index));
    if (!match || block_is_test(hit->block))
        return;
    g_autofree char *method = pattern_group(match, 1);
    g_autofree char *class_name = pattern_group(match, 2);
    candidate->cause->test = g_strjoin(".", class_name, method, NULL);
    candidate->cause->kind = KIND_TEST;
}

static gboolean refine_traceback(Candidate *candidate, const RuleHit *hit)
{
    const LogBlock *block = hit->block;
    int exception = hit->index + 1, best_frame = -1, best_score = 1;
    for (; *block_text(block, exception) == ' '; exception++) {
        int score = score_frame(block, block_text(block, exception));
        if (score >= best_score) {
            best_score = score;
            best_frame = exception;
        }
    }
    const char *text = block_text(block, exception);
    if (!g_ascii_isalpha(*text) && *text != '_')
        return FALSE;
    /* A script that passes on the failure of its command adds nothing. */
    if (!block_is_test(block) && line_has_any(text, WORDS("CalledProcessError", "SystemExit")))
        return FALSE;

    /* A library caught this exception and raised another, which follows. */
    if (best_score == 1 && block_find(block, exception + 1, MAX_DETAIL_LINES,
                                      WORDS("During handling of the", "was the direct cause")) >= 0)
        return FALSE;

    int detail = find_detail(block, exception);
    g_autoptr(GString) summary = g_string_new(text);
    g_string_replace(summary, "False is not true : ", "", 1);
    g_string_replace(summary, "lldbsuite.test_event.build_exception.", "", 1);
    candidate_set_summary(candidate, "%s %s", summary->str, block_unindented(block, detail));
    rule_read_location(candidate, &frame, block_text(block, best_frame));
    name_test(candidate, hit);
    if (best_score == 4 && candidate->cause->kind == KIND_COMPILE && !block->target)
        candidate->cause->kind = KIND_TEST;
    if (best_frame >= 0 && best_frame + 1 < exception)
        candidate_quote(candidate, best_frame + 1);
    candidate_quote(candidate, detail);
    candidate_quote(candidate, exception);
    candidate_quote(candidate, best_frame);
    /* A build script's traceback ranks below the error of the tool that it ran. */
    if (!block_is_test(block) && !candidate->cause->test)
        candidate->rank = RANK_ERROR;
    /* The same holds for a test's script, such as the one that runs clang-tidy and FileCheck. */
    else if (detail < 0 && strstr(text, "CalledProcessError"))
        candidate->rank = RANK_GUESS;
    return TRUE;
}

/* A syntax error has no "Traceback" line, and an excerpt may have lost it. */
static gboolean refine_exception(Candidate *candidate, const RuleHit *hit)
{
    int top = hit->index - 1;
    while (top > hit->index - BLOCK_CONTEXT_LINES && *block_text(hit->block, top) == ' ')
        top--;
    CandidateRank rank = candidate->rank;
    refine_traceback(candidate, &(RuleHit){.block = hit->block, .index = top});
    candidate->rank = rank;
    return TRUE;
}

void python_follow_heading(Candidate *candidate, const RuleHit *hit)
{
    if (!g_str_has_suffix(candidate->cause->summary, ":"))
        return;
    int index = block_find(hit->block, hit->index, MAX_HEADING_LINES, WORDS(TRACEBACK));
    if (index >= 0)
        refine_traceback(candidate, &(RuleHit){.block = hit->block, .index = index});
}

BuiltinRule python_rules[] = {
    {TRACEBACK, PATTERN("^Traceback "), KIND_FROM_CONTEXT, RANK_FAILURE, refine_traceback},
    {"CalledProcessError", PATTERN("CalledProcessError"), KIND_FROM_CONTEXT, RANK_NONE, NULL},
    {"Error: |Exception: ", PATTERN("^(?:\\w++\\.)*+[A-Z]\\w+(?:Error|Exception): "),
     KIND_FROM_CONTEXT, RANK_MESSAGE, refine_exception},
    {"UNEXPECTED SUCCESS: |unexpected successes=",
     PATTERN("^(?:UNEXPECTED SUCCESS: .+|FAILED \\(.*unexpected successes=.+)"), KIND_TEST,
     RANK_MISMATCH, NULL},
    {0},
};
