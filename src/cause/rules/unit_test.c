/* Unit test frameworks: GoogleTest, LLVM libc's, and similar ones in other languages. */
#include "cause/rules/rules.h"

#define MAX_MESSAGE_LINES 12

static gboolean ends_message(const LogLine *line)
{
    static Pattern next = PATTERN(":\\d++(?:: (?:Failure|FAILURE))?$|\\(\\d++\\): error: ");
    return line->role == LINE_COMMAND || line->after_blank ||
           line_after(line->text, "Google Test trace:") || pattern_test(&next, line->text);
}

/* Joins the lines of a failure's message, with each value in brackets behind its expression. */
static void read_message(Candidate *candidate, int from, const char *opening)
{
    const LogBlock *block = candidate->block;
    g_autoptr(GString) message = g_string_new(opening);
    gboolean is_equality = FALSE;
    int operands = 0;
    for (int i = from; i < from + MAX_MESSAGE_LINES && !ends_message(block_line(block, i)); i++) {
        const char *text = block_unindented(block, i);
        is_equality = is_equality || line_after(message->str, "Expected equality");
        if (line_after(text, "Which is: "))
            g_string_append_printf(message, " (%s)", text);
        else if (is_equality && ++operands == 2)
            g_string_append_printf(message, " and %s", text);
        else if (message->len > 0 && line_starts_with_any(text, WORDS("Expected: ", "Actual: ")))
            g_string_append_printf(message, "; %s", text);
        else
            g_string_append_printf(message, "%s%s", message->len ? " " : "", text);
        candidate_quote(candidate, i);
    }
    g_string_replace(message, "Expected equality of these values:", "Expected equality of", 1);
    if (g_str_has_suffix(message->str, " Error msg: [  DEATH   ]"))
        g_string_truncate(message, message->len - strlen(" Error msg: [  DEATH   ]"));
    g_string_replace(message, "LIBC_NAMESPACE::", "", 0);
    if (message->len > 0)
        candidate_set_summary(candidate, "%s", message->str);
}

static gboolean refine_failure(Candidate *candidate, const RuleHit *hit)
{
    g_autofree char *opening = rule_group(hit, "summary");
    read_message(candidate, hit->index + 1, opening);
    candidate->cause->test_file = g_strdup(candidate->cause->file);
    return TRUE;
}

/* LLVM libc's matchers print their long source text first, and what went wrong after it. */
static gboolean refine_libc_failure(Candidate *candidate, const RuleHit *hit)
{
    static Pattern matcher = PATTERN("^Failed to match (?:LIBC_NAMESPACE::)?(.+?) against ");
    g_autofree char *call = pattern_capture(&matcher, rule_text(hit, 1), 1);
    if (!call || ends_message(block_line(hit->block, hit->index + 2)))
        return refine_failure(candidate, hit);
    g_autofree char *opening = g_strdup_printf("Failed to match %s:", call);
    int distance = block_find(hit->block, hit->index, MAX_MESSAGE_LINES + 4, WORDS("ULP error:"));
    candidate_quote(candidate, distance);
    read_message(candidate, hit->index + 2, opening);
    if (distance >= 0)
        candidate_set_summary(candidate, "%s %s", opening, rule_text(hit, 2));
    candidate->cause->test_file = g_strdup(candidate->cause->file);
    return TRUE;
}

/* On Windows, GoogleTest imitates the compiler's errors, and only the wording tells them apart. */
static gboolean refine_windows_failure(Candidate *candidate, const RuleHit *hit)
{
    return (hit->block->unit_test ||
            line_starts_with_any(candidate->cause->summary,
                                 WORDS("Expected equality", "Value of:"))) &&
           refine_failure(candidate, hit);
}

/* lit repeats a failure from the shard's JSON, with the location alone on a line. */
static gboolean refine_bare_location(Candidate *candidate, const RuleHit *hit)
{
    return hit->block->unit_test && !ends_message(block_line(hit->block, hit->index + 1)) &&
           refine_failure(candidate, hit);
}

/* A test runner's result line counts only where tests may run, and outside other tests. */
static gboolean refine_outside_lit(Candidate *candidate, const RuleHit *hit)
{
    if (g_str_has_suffix(candidate->cause->summary, ")") && strstr(hit->text, "(Wstat: "))
        candidate_set_summary(candidate, "%s", rule_text(hit, 1));
    else if (!candidate->cause->test && line_after(rule_text(hit, 1), "    test_"))
        candidate->cause->test = g_strndup(line_unindented(rule_text(hit, 1)),
                                           strcspn(line_unindented(rule_text(hit, 1)), " "));
    return !block_is_bounded(hit->block) && candidate->cause->test;
}

/* Rust and Go name the test in one line and say why in the next. */
static gboolean refine_named_above(Candidate *candidate, const RuleHit *hit)
{
    static Pattern location = PATTERN(RULE_LOCATION "(.+)");
    const char *next = rule_text(hit, 1);
    g_autofree char *message = pattern_capture(&location, next, 3);
    if (*next)
        candidate_set_summary(candidate, "%s", message ? message : next);
    rule_read_location(candidate, &location, next);
    candidate_quote_paragraph(candidate, hit->index + 1, 4);
    return TRUE;
}

/* Rust's tests run in threads named after them; a panic in any other thread is a crash. */
static gboolean refine_panic(Candidate *candidate, const RuleHit *hit)
{
    refine_named_above(candidate, hit);
    if (line_starts_with_any(hit->text, WORDS("thread 'main'", "thread 'rustc'", "thread '<"))) {
        g_clear_pointer(&candidate->cause->test, g_free);
        candidate->cause->kind = KIND_CRASH;
    }
    return TRUE;
}

/* Reads a row of a test runner's results. Runners word one result in several ways. */
static gboolean refine_result(Candidate *candidate, G_GNUC_UNUSED const RuleHit *hit)
{
    const char *result = candidate->cause->summary;
    if (line_has_any(result, WORDS("Timeout", "TIMEOUT", "timed out")))
        candidate->cause->kind = KIND_TIMEOUT;
    else if (line_has_any(result, WORDS("Exception", "aborted", "SEGFAULT", "ILLEGAL", "signal")))
        candidate->cause->kind = KIND_CRASH;
    signature_set_key(candidate, "result");
    return TRUE;
}

BuiltinRule unit_test_rules[] = {
    {": Failure", PATTERN("^(?:unknown file|(?<file>.{1,500}):(?<line>\\d++)): Failure$"),
     KIND_TEST, RANK_FAILURE, refine_failure},
    {": FAILURE", PATTERN("^(?<file>.{1,500}):(?<line>\\d++): FAILURE$"), KIND_TEST, RANK_FAILURE,
     refine_libc_failure},
    {"unknown file: error: SEH exception", PATTERN("error: (?<summary>SEH exception.+)"),
     KIND_CRASH, RANK_ABORT, NULL},
    {"): error: |unknown file: error: ",
     PATTERN("^(?:unknown file|(?<file>.{1,500}?)\\((?<line>\\d++)\\)): error: (?<summary>.+)"),
     KIND_TEST, RANK_FAILURE, refine_windows_failure},
    {"unittests", PATTERN("^(?<file>\\S{1,500}):(?<line>\\d++)$"), KIND_TEST, RANK_FAILURE,
     refine_bare_location},

    /* Boost.Test, doctest, TAP, Automake, DejaGnu, prove, regrtest, Catch2, cargo, go, CTest, Meson
       and bazel */
    {"error: in \"",
     PATTERN(RULE_LOCATION "(?:fatal )?error: in \"(?<test>[^\"]++)\": (?<summary>.+)"), KIND_TEST,
     RANK_FAILURE, NULL},
    {" is NOT correct!| THREW exception", PATTERN(RULE_LOCATION "(?:FATAL )?ERROR: (?<summary>.+)"),
     KIND_TEST, RANK_FAILURE, NULL},
    {"not ok ", PATTERN("^not ok \\d++ (?:- )?(?<test>[^#]++)$"), KIND_TEST, RANK_RESULT,
     refine_outside_lit},
    {"FAIL|XPASS: |UNRESOLVED: ",
     PATTERN(
         "^(?:FAIL:?|XPASS:|UNRESOLVED:) (?|(?<test>[\\w./-]++)$|(?<test>[\\w.+-]++/[^\\s:]++):? ++(?!:))"),
     KIND_TEST, RANK_RESULT, refine_outside_lit},
    {"... FAIL|... ERROR| failed:",
     PATTERN(
         "^(?:(?<test>test\\w++) \\([\\w.]++\\) \\.\\.\\. (?:FAIL|ERROR)|\\d++ tests? failed:)$"),
     KIND_TEST, RANK_RESULT, refine_outside_lit},
    {"(Wstat: ", PATTERN("^(?<test>\\S++) ++\\(Wstat: (?!0 Tests: \\d++ Failed: 0)"), KIND_TEST,
     RANK_RESULT, refine_outside_lit},
    {" failed| crashed| timed out",
     PATTERN(
         "^(?:test |[\\d:]++ load avg: \\S++ \\[[ \\d/]++\\] )(?<test>test_[\\w.]++) (?<summary>(?:failed|crashed|timed out).*)"),
     KIND_TEST, RANK_RESULT, refine_result},
    {": FAILED:", PATTERN(RULE_LOCATION "FAILED:$"), KIND_TEST, RANK_FAILURE, refine_failure},
    {"panicked at ",
     PATTERN("^thread '(?<test>[^']++)' (?:\\(\\d++\\) )?panicked at "
             "(?<file>[^ :]++):(?<line>\\d++):\\d++:$"),
     KIND_TEST, RANK_FAILURE, refine_panic},
    {"--- FAIL: ", PATTERN("^--- FAIL: (?<test>\\S++)"), KIND_TEST, RANK_FAILURE,
     refine_named_above},
    {"***Failed|***Timeout|***Exception|***Not Run",
     PATTERN("^\\s*+\\d++/\\d++ Test ++#\\d++: (?<test>\\S++) \\.*+ ?(?:\\*\\*\\*)?"
             "(?<summary>.{1,80}?) ++[\\d.]++ sec"),
     KIND_TEST, RANK_RESULT, refine_result},
    {"(Failed)|(Timeout)|(SEGFAULT)|(ILLEGAL)|aborted)|(Not Run)",
     PATTERN("^\\s++\\d++ - (?<test>\\S++) \\((?<summary>[\\w ]++)\\)"), KIND_TEST, RANK_RESULT,
     refine_result},
    {" FAIL | TIMEOUT ",
     PATTERN(
         "^ *+\\d++/\\d++ (?<test>\\S.{0,300}?) ++(?<summary>(?:FAIL|TIMEOUT) ++[\\d.]++s\\b.*)"),
     KIND_TEST, RANK_RESULT, refine_result},
    {"FAILED in |TIMEOUT in ",
     PATTERN("^(?<test>(?:@[^\\s/]*+)?//\\S++) ++(?<summary>(?:FAILED|TIMEOUT) in .+)"), KIND_TEST,
     RANK_RESULT, refine_result},
    {0},
};

Candidate *unit_test_find_unfinished(const LogBlock *block)
{
    if (!block->unit_running || !(block_has_failed(block) || block->end == END_STEP_FAILED))
        return NULL;
    Candidate *candidate = candidate_new(block, KIND_CRASH, RANK_GUESS);
    candidate_set_summary(candidate, "%s started and did not finish", block->unit_test);
    int start = block_find(block, block_length(block) - 1, -block_length(block), WORDS("[ RUN "));
    if (block_line(block, start + 1)->role == LINE_OUTPUT)
        candidate_append(candidate, ": ", block_text(block, start + 1));
    candidate_quote_paragraph(candidate, start + 1, 3);
    candidate_quote(candidate, start);
    candidate->silent_crash = TRUE;
    return candidate_trace(candidate, "unfinished test", block_line(block, start));
}
