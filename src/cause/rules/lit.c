/* lit, FileCheck, clang -verify and the other tools that lit's tests use to check output. */
#include "base/text.h"
#include "cause/rules/rules.h"
#include "cause/signal.h"

#define MAX_NOTE_LINES 16

static const struct {
    CauseKind kind;
    const char *summary;
} outcomes[] = {
    [OUTCOME_TIMED_OUT] = {KIND_TIMEOUT, "timed out"},
    [OUTCOME_PASSED_UNEXPECTEDLY] = {KIND_TEST, "passed unexpectedly (XPASS)"},
    [OUTCOME_NOT_BUILT] = {KIND_TEST, "the executable is missing (NOEXE)"},
};

/* Whether bash's trace shows `program` being started. */
static gboolean starts(const char *trace, const char *program)
{
    const char *command = trace + strlen("+ ");
    g_autofree char *path = g_strndup(command, strcspn(command, " "));
    return strcmp(path_name(path), program) == 0;
}

/* Returns the text after the directive, such as "CHECK-NEXT:", in the line below the error. */
static const char *find_check_text(const RuleHit *hit, const char *directive)
{
    const char *source = rule_text(hit, 1);
    g_autofree char *prefix = g_strndup(directive, strcspn(directive, "-"));
    const char *start = strstr(source, prefix), *colon = start ? strchr(start, ':') : NULL;
    return line_unindented(colon ? colon + 1 : source);
}

static gboolean refine_filecheck(Candidate *candidate, const RuleHit *hit)
{
    g_autofree char *directive = rule_group(hit, "directive");
    g_autofree char *problem = rule_group(hit, "summary");
    gboolean is_missing = line_after(problem, "expected string not found") != NULL;
    /* candidate_set_summary would shorten a path that is part of the expected text. */
    text_replace(&candidate->cause->summary,
                 g_strdup_printf("%s %s: %s", directive, is_missing ? "not found" : problem,
                                 find_check_text(hit, directive)));

    int next_error = rule_find(hit, MAX_NOTE_LINES, WORDS(": error: "));
    int note = rule_find(
        hit, next_error < 0 ? MAX_NOTE_LINES : next_error - hit->index,
        WORDS("note: possible intended match", "note: found here", "note: non-matching line"));
    if (note >= 0) {
        const char *remark = strstr(block_text(hit->block, note), "note: ") + strlen("note: ");
        g_autofree char *found =
            g_strdup_printf("%s: %s", remark, block_unindented(hit->block, note + 1));
        candidate_quote_text(candidate, found);
    }
    candidate_quote(candidate, hit->index + 1);
    candidate_quote(candidate, hit->index);
    return TRUE;
}

static gboolean refine_verify(Candidate *candidate, const RuleHit *hit)
{
    static Pattern entry = PATTERN("^\\s++(?:(?:File (?<file>.{1,500}?) )?Line (?<line>\\d++|\\*)"
                                   "(?: \\(directive at [^)]*+\\))?|\\(frontend\\)): (.+)");
    const char *next = rule_text(hit, 1);
    g_autofree char *message = pattern_capture(&entry, next, 3);
    if (message)
        candidate_append(candidate, " ", message);
    /* A changed diagnostic is listed twice: as missing, and then as unexpected. */
    int seen = rule_find(hit, MAX_NOTE_LINES, WORDS("seen but not expected"));
    g_autofree char *instead =
        seen >= 0 ? pattern_capture(&entry, block_text(hit->block, seen + 1), 3) : NULL;
    if (instead)
        candidate_append(candidate, "; seen: ", instead);
    rule_read_location(candidate, &entry, next);
    candidate_quote_paragraph(candidate, hit->index, CANDIDATE_EXCERPT_LINES);
    return TRUE;
}

/* Each shell reports a missing command in different words. */
static gboolean refine_missing_command(Candidate *candidate, const RuleHit *hit)
{
    g_autofree char *command = rule_group(hit, "key");
    candidate_set_summary(candidate, "%s: %s", path_name(command), candidate->cause->summary);
    return TRUE;
}

/* The program before FileCheck in the pipeline printed nothing, except perhaps its reason. */
static gboolean refine_empty_input(Candidate *candidate, const RuleHit *hit)
{
    /* bash may trace the start of FileCheck after the program's message. */
    const LogLine *trace = block_line(hit->block, hit->index - 1);
    int index = hit->index - (line_is_trace(trace) && starts(trace->text, "FileCheck") ? 2 : 1);
    const LogLine *above = block_line(hit->block, index);
    if (above->role == LINE_OUTPUT && !above->framed) {
        candidate_set_summary(candidate, "%s", above->text);
        candidate_quote(candidate, index);
    } else {
        candidate->silent_crash = !block_line(hit->block, hit->index)->framed;
    }
    return TRUE;
}

/* No rule knew the failed command's output, or there was none. */
static gboolean refine_failed_command(Candidate *candidate, const RuleHit *hit)
{
    static Pattern checker = PATTERN("^(?:# executed command:|\\$) (?:\\S*[/\\\\]|['\"])?"
                                     "((?:not|e?grep|cmp|diff|test|count)\\b.*)");
    int command = rule_find(hit, -BLOCK_CONTEXT_LINES, WORDS("# executed command: ", "$ \""));
    int last = hit->index - 1;
    while (last > command && block_line(hit->block, last)->role != LINE_OUTPUT)
        last--;
    g_autofree char *check = pattern_capture(&checker, block_text(hit->block, command), 1);
    if (command >= 0 && last > command)
        candidate_set_summary(candidate, "%s", block_text(hit->block, last));
    else if (check)
        candidate_append(candidate, ": ", check);
    else
        candidate->shows_nothing = TRUE;
    if (candidate->shows_nothing)
        candidate_set_summary(candidate, "the log does not show why (%s)",
                              candidate->cause->summary);
    candidate_quote(candidate, last > command ? last : -1);
    candidate_quote(candidate, command);
    return TRUE;
}

/* flang's test_errors.py prints a diff of the messages, a line for each side. */
static gboolean refine_flang_errors(Candidate *candidate, const RuleHit *hit)
{
    const char *other = *hit->text == 'a' ? "expect at " : "actual at ";
    int index = rule_find(hit, MAX_NOTE_LINES, WORDS(other));
    if (index >= 0)
        candidate_set_summary(candidate, "%s; %s", hit->text, block_text(hit->block, index));
    candidate_quote(candidate, hit->index);
    candidate_quote(candidate, index);
    return TRUE;
}

/* The numbers differ from one processor to the next. */
static gboolean refine_tolerance(Candidate *candidate, const RuleHit *hit)
{
    int detail = rule_find(hit, 2, WORDS("Out of tolerance"));
    if (detail >= 0)
        candidate_set_summary(candidate, "Out of tolerance. %s", candidate->cause->summary);
    candidate_quote_paragraph(candidate, hit->index, 3);
    return TRUE;
}

static gboolean refine_timeout(Candidate *candidate, const RuleHit *hit)
{
    signature_set_key(candidate, outcomes[OUTCOME_TIMED_OUT].summary);
    return block_is_test(hit->block);
}

static gboolean refine_not_built(Candidate *candidate, G_GNUC_UNUSED const RuleHit *hit)
{
    candidate_set_summary(candidate, "%s", outcomes[OUTCOME_NOT_BUILT].summary);
    return TRUE;
}

/* An excerpt may begin inside lit's closing lists. If any test failed, the last list has it. */
static gboolean refine_listed(Candidate *candidate, const RuleHit *hit)
{
    int end = 1;
    while (end < BLOCK_CONTEXT_LINES && strstr(rule_text(hit, end), " :: "))
        end++;
    candidate_set_summary(candidate, "the log does not show why");
    candidate->shows_nothing = TRUE;
    return line_after(rule_text(hit, end), "Testing Time: ") &&
           rule_find(hit, -block_length(hit->block), WORDS(" Tests (")) < 0 &&
           rule_find(hit, end + MAX_NOTE_LINES, WORDS("  Failed")) >= 0;
}

BuiltinRule lit_rules[] = {
    {" :: ", PATTERN("^  (?<test>\\S[^:]{0,80} :: .+)"), KIND_TEST, RANK_RESULT, refine_listed},
    {"expected string not found|excluded string found|on the line after|on the same line",
     PATTERN("(?:^command line:[\\d:]++ |" RULE_LOCATION ")error: (?<directive>[\\w{}-]++): "
             "(?<summary>expected string not found|excluded string found|is (?:not )?on the .+)"),
     KIND_TEST, RANK_MISMATCH, refine_filecheck},
    {"' is empty.", PATTERN("^(?<summary>FileCheck error: .+)"), KIND_TEST, RANK_SYMPTOM,
     refine_empty_input},
    {"but not seen:|but not expected:",
     PATTERN("^error: (?<summary>'[^']++' diagnostics \\w++ but not \\w++:)"), KIND_TEST,
     RANK_FAILURE, refine_verify},
    {"shell parser error",
     PATTERN("(?<summary>(?<key>shell parser error)(?: on RUN: at line \\d++)?)"), KIND_TEST,
     RANK_FAILURE, NULL},
    {"Test has ", PATTERN("^Test has (?:no|unterminated) "), KIND_TEST, RANK_FAILURE, NULL},
    {"eached timeout",
     PATTERN(
         "^(?|(?:Timeout: )?(?<summary>Reached timeout of .+)|(?:# )?error: (?<summary>command reached timeout): True)"),
     KIND_TIMEOUT, RANK_OUTCOME, refine_timeout},
    {"' is missing", PATTERN("^Executable '.+' is missing"), KIND_TEST, RANK_OUTCOME,
     refine_not_built},
    {"not found|is not recognized as",
     PATTERN("(?:^|: )'?(?<key>[^\\s']{1,500}?)'?:? (?<summary>command not found$"
             "|(?<=: )not found$|is not recognized as an internal or external command)"),
     KIND_FROM_CONTEXT, RANK_ERROR, refine_missing_command},
    {": No such file or directory",
     PATTERN("\\.script: line \\d++: (?<summary>.+: No such file or directory)$"), KIND_TEST,
     RANK_MESSAGE, NULL},
    {"actual at |expect at ", PATTERN("^(?:actual|expect) at \\d++: "), KIND_TEST, RANK_MISMATCH,
     refine_flang_errors},
    {"Compared: ", PATTERN("(?:^|: )(?<summary>Compared: \\S++ and \\S++)$"), KIND_TEST,
     RANK_MISMATCH, refine_tolerance},
    {"STOP", PATTERN("^(?:Fortran (?:ERROR STOP|STOP: code [1-9])|ERROR STOP)"), KIND_TEST,
     RANK_MESSAGE, NULL},
    {"Comparison failed|Expected |differ",
     PATTERN("(?<summary>Comparison failed.*|^Expected \\d++ lines?, got .+"
             "|^(?:Binary f|F)iles .+ differ$|(?<= )differ: (?:byte|char) .+)"),
     KIND_TEST, RANK_MISMATCH, NULL},
    {"llvm-lit|lit.py", PATTERN("^\\S{0,500}lit(?:\\.py)?: \\S++ (?:fatal|error): (?<summary>.+)"),
     KIND_TEST, RANK_ERROR, NULL},
    {"error: command failed with exit status",
     PATTERN("^(?:# )?error: (?<summary>command failed with exit status.+)"), KIND_TEST,
     RANK_SYMPTOM, refine_failed_command},
    {0},
};

void lit_mark_harmless_errors(LogBlock *block)
{
    int mismatch = block_find(block, 0, block_length(block),
                              WORDS(": expected string not found", ": excluded string found",
                                    "on the line after", "on the same line"));
    /* A program that failed leaves output missing, not surplus or out of order. */
    gboolean is_missing = strstr(block_text(block, mismatch), "string not found") != NULL;
    int last_start = -1;
    for (int i = 0; i < mismatch; i++)
        if (line_is_trace(block_line(block, i)) && !starts(block_text(block, i), "FileCheck"))
            last_start = i;
    gboolean negated = FALSE;
    for (int i = 0; i < mismatch && last_start >= 0; i++) {
        LogLine *line = block->lines->pdata[i];
        if (line_is_trace(line))
            negated =
                starts(line->text, "not") || (negated && (line_is_trace(block_line(block, i - 1)) ||
                                                          starts(line->text, "FileCheck")));
        else if ((negated || i < last_start || !is_missing) && strstr(line->text, "error: ") &&
                 !strstr(line->text, "runtime error: "))
            line->harmless = TRUE;
    }
}

void lit_apply_outcome(const LogBlock *block, Candidate **best)
{
    LitOutcome outcome = block->outcome;
    /* Only lldb's tests can fail with exit code 0 in another way. */
    if (outcome == OUTCOME_UNSTATED && g_strcmp0(block->exit_code, "0") == 0 &&
        !line_after(block->lit_test, "lldb-api"))
        outcome = OUTCOME_PASSED_UNEXPECTEDLY;

    if (outcomes[outcome].summary) {
        Candidate *candidate = candidate_new(block, outcomes[outcome].kind, RANK_OUTCOME);
        candidate_set_summary(candidate, "%s", outcomes[outcome].summary);
        signature_set_key(candidate, outcomes[outcome].summary);
        candidate_keep_better(best, candidate_trace(candidate, "lit result", NULL));
    } else if (block->exit_code && signal_is_exit_code(block->exit_code)) {
        Candidate *candidate = candidate_new(block, KIND_CRASH, RANK_SIGNAL);
        signal_describe(candidate, 0);
        candidate_keep_better(best, candidate_trace(candidate, "exit code", NULL));
    }
}
