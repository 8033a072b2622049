/* Error messages of tools that no other rule knows. */
#include "cause/rules/rules.h"

/* Outside a failed test or target, only this many lines at the end of a step are searched. */
#define LAST_LINES 6

/* Whether the line reads like an error, but only counts, repeats or accompanies the real one. */
static gboolean is_follow_on_error(const char *text)
{
    static Pattern counts = PATTERN(
        "(?i)\\b\\d{1,9} (?:errors?|warnings?|failed|failures?|tests? failed)(?:$|[,.)]| (?:gen|in "
        "|out of|test|and ))|\\b(?:errors?|fail(?:ed|ures?)?) {0,20}+[:=] {0,9}+\\d++"
        "(?:$|[,)]| [ (])|^FAILED \\(|^(?:FAIL|FAILED|ERROR)$|too many errors|errors occurred");
    static Pattern propagated = PATTERN(
        "(?i)\\*\\*\\* .{0,200}(?:Error \\d|Waiting for)|command .{0,200}(?:failed|exited)"
        "|build (?:stopped|did NOT|failed|step threw)|(?:exited|failed) with (?:\\w++ ){0,2}"
        "(?:code|status|value)|non-zero exit|returned (?:\\d++ exit|status)|LNK1120|LNK1169"
        "|symbol\\(s\\) not found|compilation terminated|warnings being treated|step failed"
        "|could not compile|finished with problems|(?:bad|returned|completed with) exit "
        "|a failure occurred in|failed \\(\\w++ phase\\)|exited-with-error|build errors:$"
        "|recipe for target .{0,500} failed$|configuring incomplete|(?:ninja|make|cmake|script|job) failed"
        "|aborting due to|Semantic errors in|not recoverable|' is empty\\.$"
        "|does not exist: .{0,500}json$");
    /* These are probes that may fail, the names of tests, stack frames, and protocol traces. */
    static Pattern unrelated = PATTERN(
        "Not a valid object name|not a git repository|No names found|^checking |\\(ignored\\)$"
        "|^(?:X?FAIL|X?PASS|UNSUPPORTED|ERROR): (?:LLDB|\\w++ \\()|\\.\\.\\. (?:FAIL|ERROR|ok)$"
        "|^\\s*+[\\d.]++s: |^\\s++\\S[^:]{0,80} :: |^In file included|^Included from |^PLEASE "
        "|: [Ii]n (?:\\w++ ){1,4}|^\\s*+#\\d++ |^\\s++File \"|^\\s++raise |^Traceback "
        "|^elapsedTime|^[A-Z0-9]++-(?:INFO|WARNING): "
        "|^[IVDE]\\[\\d\\d:|\\{\"\\w++\":|^\\s*+\"\\w++\": |^Skipping |^g?make\\S*+ (?:Entering|Leaving) ");
    return pattern_test(&counts, text) || pattern_test(&propagated, text) ||
           pattern_test(&unrelated, text);
}

static gboolean refine_message(Candidate *candidate, const RuleHit *hit)
{
    if (is_follow_on_error(hit->text))
        return FALSE;
    g_autofree char *program = rule_group(hit, "program");
    if (program && candidate->cause->kind != KIND_LINK &&
        line_starts_with_any(program, WORDS("clang", "flang", "gcc", "g++", "c++", "cc1")))
        candidate->cause->kind = KIND_COMPILE;
    if (g_str_has_suffix(candidate->cause->summary, ":"))
        candidate_append(candidate, " ", rule_text(hit, 1));
    candidate_quote_paragraph(candidate, hit->index, 3);
    return TRUE;
}

BuiltinRule fallback_rules[] = {
    {"rror|RROR|atal|ATAL|npm ERR!",
     PATTERN(
         "^(?:(?<program>[^\\s:]{1,500}+|[A-Za-z]:[^:]{1,500}+) ?: ){0,3}?\\[?"
         "(?:(?:[Ff]atal |FATAL |[A-Z\"][\\w\"]{1,20} |omptarget |JIT session |[A-Z0-9]{2,20}-)?"
         "(?:[Ee]rror|ERROR)|[Ff]atal"
         "|FATAL|npm ERR(?=!))(?: \\d{1,3}:| ?:|\\]|!) ++(?<summary>.+)"),
     KIND_FROM_CONTEXT, RANK_MESSAGE, refine_message},
    {"Exception in thread ", PATTERN("^Exception in thread \"[^\"]*+\" (?<summary>.+)"),
     KIND_FROM_CONTEXT, RANK_MESSAGE, NULL},
    {".rb:", PATTERN("^(?<file>[^\\s:]++):(?<line>\\d++):in [`'][^']++': (?<summary>.+)"),
     KIND_FROM_CONTEXT, RANK_MESSAGE, NULL},
    {"OMP: Error #", PATTERN("^OMP: (?<summary>Error #.+)"), KIND_FROM_CONTEXT, RANK_MESSAGE,
     refine_message},
    {0},
};

static gboolean may_be_error(const LogLine *line)
{
    return line->role == LINE_OUTPUT && !line->harmless;
}

gboolean fallback_reads_like_error(const LogLine *line)
{
    static Pattern error_line = PATTERN(
        "(?i)(?<![\\w/\\\\.=-])(?:errors?|fatal|fail(?:s|ed|ure)?|cannot|can't|could not|couldn't"
        "|unable to|not found|no such|does not exist|exception|denied|mismatch|invalid|unexpected"
        "|unrecognized|unknown (?:option|argument|command)|missing|timed out|not supported"
        "|undefined|undeclared|not defined|illegal|corrupt(?:ed)?|malformed|incorrect)"
        "(?![\\w/\\\\=-]|\\.\\w)|^expected\\b|^[^\\s:]++:\\d++:\\d++: \\w");
    return may_be_error(line) && pattern_test(&error_line, line->text) &&
           !is_follow_on_error(line->text);
}

static int find_error_line(const LogBlock *block)
{
    int length = block_length(block);
    for (int i = block_has_failed(block) ? 0 : MAX(length - LAST_LINES, 0); i < length; i++)
        if (fallback_reads_like_error(block_line(block, i)))
            return i;
    return -1;
}

static int find_last_message(const LogBlock *block)
{
    static Pattern program_message = PATTERN("^(?!ninja:|g?make:)\\S++(?<=[a-z]:) \\S");
    /* The end of an excerpt may be anywhere. */
    if (block->unit_test || block->end == END_OF_TEXT)
        return -1;
    int index = block_length(block) - 1;
    if (block->lit_test && strcmp(block_text(block, index), "--") == 0)
        index--;
    const LogLine *line = block_line(block, index);
    /* bash's trace ends with the command that failed, and these commands print nothing. */
    if (block->lit_test && line_starts_with_any(line->text, WORDS("+ not ", "+ grep ", "+ test ")))
        return index;
    if (!may_be_error(line) || *line->text == ' ' || is_follow_on_error(line->text))
        return -1;
    /* Tests and scripts print much else, so there the line must be "PROGRAM: MESSAGE". */
    if (block->target)
        return index;
    gboolean may_be_program = block->lit_test || !g_ascii_isupper(*line->text);
    return may_be_program && pattern_test(&program_message, line->text) ? index : -1;
}

Candidate *fallback_guess(const LogBlock *block)
{
    static Pattern location = PATTERN(RULE_LOCATION "(.+)");
    /* Words like "failed" are common, so they count only where something is known to have
     * failed. */
    if (!block_has_failed(block) && block->end == END_ORDINARY)
        return NULL;
    int error_line = find_error_line(block);
    int index = error_line >= 0 ? error_line : find_last_message(block);
    if (index < 0)
        return NULL;
    Candidate *candidate = candidate_new(block, block_default_kind(block),
                                         error_line >= 0 ? RANK_GUESS : RANK_SYMPTOM);
    const char *command = line_after(block_text(block, index), "+ ");
    candidate_set_summary(candidate, "%s%s", command ? "command failed: " : "",
                          command ? command : block_text(block, index));
    g_autofree char *message = pattern_capture(&location, block_text(block, index), 3);
    if (message && rule_read_location(candidate, &location, block_text(block, index)) &&
        candidate->cause->file)
        candidate_set_summary(candidate, "%s", message);
    if (g_str_has_suffix(candidate->cause->summary, ":") &&
        may_be_error(block_line(block, index + 1)))
        candidate_append(candidate, " ", block_unindented(block, index + 1));
    candidate_quote_paragraph(candidate, index, 3);
    return candidate_trace(candidate, error_line >= 0 ? "error words" : "last message",
                           block_line(block, index));
}
