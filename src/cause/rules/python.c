/* Python's tracebacks and test frameworks: unittest, doctest and pytest. */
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
    if (best_score == 4 && candidate->cause->kind == KIND_UNKNOWN)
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

/* Sets the summary from the values that a doctest compares, if they are in the `count` lines. */
static gboolean read_doctest(Candidate *candidate, const RuleHit *hit, int count)
{
    int index = rule_find(hit, count, WORDS("Expected:", "Expected nothing", "Exception raised:"));
    g_autofree char *values = block_paragraph(hit->block, index, 4);
    if (index >= 0)
        candidate_set_summary(candidate, "%.*s", (int)strcspn(values, "*"), values);
    candidate_quote_paragraph(candidate, index, CANDIDATE_EXCERPT_LINES);
    return index >= 0;
}

static gboolean refine_doctest(Candidate *candidate, const RuleHit *hit)
{
    return line_after(rule_text(hit, 1), "Failed example:") &&
           read_doctest(candidate, hit, MAX_DETAIL_LINES);
}

/* Outside lit, unittest's heading is the only place with the test's name. */
static gboolean refine_unittest(Candidate *candidate, const RuleHit *hit)
{
    gboolean is_cut = hit->index + 2 >= block_length(hit->block) && strchr(hit->text, '(');
    if (block_is_test(hit->block) || !(is_cut || rule_find(hit, 2, WORDS("----------")) >= 0))
        return FALSE;
    g_autofree char *method = rule_group(hit, "method");
    g_autofree char *owner = rule_group(hit, "owner");
    candidate->cause->test = owner ? g_strjoin(".", owner, method, NULL) : g_strdup(method);
    for (int i = hit->index + 1;
         *rule_text(hit, i - hit->index) && i < hit->index + BLOCK_CONTEXT_LINES &&
         !line_after(block_text(hit->block, i), "==========");
         i++)
        if (line_after(block_text(hit->block, i), TRACEBACK) &&
            refine_traceback(candidate, &(RuleHit){.block = hit->block, .index = i}))
            return TRUE;
    candidate->cause->generic = TRUE;
    return TRUE;
}

/* A test's section in pytest's output marks the error with "E". */
static gboolean refine_section(Candidate *candidate, const RuleHit *hit)
{
    int end = rule_find(hit, BLOCK_CONTEXT_LINES, WORDS("___ ", "=== "));
    int count = end < 0 ? BLOCK_CONTEXT_LINES : end - hit->index;
    for (int i = 1; i < count; i++) {
        if (line_after(rule_text(hit, i), "E   ")) {
            candidate_set_summary(candidate, "%s", rule_text(hit, i) + 1);
            candidate_quote_paragraph(candidate, hit->index + i, 3);
            return !block_is_test(hit->block);
        }
    }
    if (!read_doctest(candidate, hit, count)) {
        candidate_set_summary(candidate, "failed");
        candidate->cause->generic = TRUE;
    }
    return !block_is_test(hit->block);
}

/* If the section's heading was cut off, the source that pytest quotes still has the test's name. */
static gboolean refine_cut_section(Candidate *candidate, const RuleHit *hit)
{
    static Pattern definition = PATTERN("def (test\\w*+)\\(");
    int index = rule_find(hit, -BLOCK_CONTEXT_LINES, WORDS("def test"));
    candidate->cause->test = pattern_capture(&definition, block_text(hit->block, index), 1);
    return candidate->cause->test && !block_is_test(hit->block);
}

/* pytest shortens or drops the message to fit the terminal; the test's own section has it whole. */
static gboolean refine_pytest(Candidate *candidate, const RuleHit *hit)
{
    g_autofree char *message = rule_group(hit, "summary");
    g_autofree char *test = rule_group(hit, "test");
    g_autofree char *title = g_strconcat(strrchr(test, ':') + 1, " _", NULL);
    int section = rule_find(hit, -block_length(hit->block), WORDS(title));
    if (section >= 0 && (!message || g_str_has_suffix(message, "...")))
        refine_section(candidate, &(RuleHit){.block = hit->block, .index = section});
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
    {"Error: |Exception: ",
     PATTERN("^(?:\\w++\\.)*+(?!CalledProcess)[A-Z]\\w+(?:Error|Exception): "), KIND_FROM_CONTEXT,
     RANK_MESSAGE, refine_exception},
    {"UNEXPECTED SUCCESS: |unexpected successes=",
     PATTERN("^(?:UNEXPECTED SUCCESS: .+|FAILED \\(.*unexpected successes=.+)"), KIND_TEST,
     RANK_MISMATCH, NULL},
    {0},
};

BuiltinRule python_test_rules[] = {
    {"FAIL: |ERROR: ",
     PATTERN("^(?:FAIL|ERROR): (?<method>\\w++) \\((?:\\w++\\.)*?(?<owner>\\w++)(?:\\.\\1)?\\)"),
     KIND_TEST, RANK_FAILURE, refine_unittest},
    {"FAIL: |ERROR: ",
     PATTERN("^(?:FAIL|ERROR): (?:Doctest: )?(?:(?<owner>\\w++)\\.)*+(?<method>\\w++)(?:$| ?[[(])"),
     KIND_TEST, RANK_FAILURE, refine_unittest},
    {"File \"", PATTERN("^File \"(?<file>[^\"]++)\", line (?<line>\\d++), in (?<test>\\S++)$"),
     KIND_TEST, RANK_FAILURE, refine_doctest},
    {"___ |_ test|_ Test|_ ERROR ",
     PATTERN(
         "^_++ (?:ERROR (?:collecting|at \\w++ of) |\\[doctest\\] |(?=\\S*[Tt]est))(?<test>\\S.*?) _++$"),
     KIND_TEST, RANK_SECTION, refine_section},
    {"E   ", PATTERN("^E   ++(?<summary>.+)"), KIND_TEST, RANK_SECTION, refine_cut_section},
    {"FAILED |ERROR ",
     PATTERN("^(?:FAILED|ERROR) (?<test>(?<file>[^ :]++)::\\S++)(?: - (?<summary>.+)|$)"),
     KIND_TEST, RANK_FAILURE, refine_pytest},
    {0},
};
