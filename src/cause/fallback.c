#include "cause/fallback.h"

#include "cause/rule.h"

#include <string.h>

/* How near to the end of a step a line must be to count as its reason for failing. */
#define LAST_LINES 6

/* Lines that read like errors and explain nothing. */
static gboolean is_aftermath(const char *text)
{
    static Pattern tally = PATTERN(
        "(?i)\\b\\d{1,9} (?:errors?|warnings?|failed|failures?|tests? failed)(?:$|[,.)]| (?:gen|in "
        "|out of|test|and ))|\\b(?:errors?|fail(?:ed|ures?)?) {0,20}+[:=] {0,9}+\\d++"
        "(?:$|[,)]| [ (])|^FAILED \\(|^(?:FAIL|FAILED|ERROR)$|too many errors|errors occurred");
    static Pattern passed_on = PATTERN(
        "(?i)\\*\\*\\* .{0,200}(?:Error \\d|Waiting for)|command .{0,200}(?:failed|exited)"
        "|build (?:stopped|did NOT|failed|step threw)|(?:exited|failed) with (?:\\w++ ){0,2}"
        "(?:code|status|value)|non-zero exit|returned (?:\\d++ exit|status)|LNK1120|LNK1169"
        "|symbol\\(s\\) not found|compilation terminated|warnings being treated|step failed"
        "|could not compile|finished with problems"
        "|aborting due to|Semantic errors in|not recoverable|' is empty\\.$"
        "|does not exist: .{0,500}json$");
    /* Probes that may fail, the names of tests, stack frames, and protocol traces. */
    static Pattern incidental = PATTERN(
        "Not a valid object name|not a git repository|No names found|^checking |\\(ignored\\)$"
        "|^(?:X?FAIL|X?PASS|UNSUPPORTED|ERROR): (?:LLDB|\\w++ \\()|\\.\\.\\. (?:FAIL|ERROR|ok)$"
        "|^\\s*+[\\d.]++s: |^\\s++\\S[^:]{0,80} :: |^In file included|^Included from |^PLEASE "
        "|: [Ii]n (?:\\w++ ){1,4}|^\\s*+#\\d++ |^\\s++File \"|^\\s++raise |^Traceback "
        "|^elapsedTime|^[A-Z0-9]++-(?:INFO|WARNING): "
        "|^[IVDE]\\[\\d\\d:|\\{\"\\w++\":|^\\s*+\"\\w++\": |^Skipping |^g?make\\S*+ (?:Entering|Leaving) ");
    return pattern_test(&tally, text) || pattern_test(&passed_on, text) ||
           pattern_test(&incidental, text);
}

static gboolean refine_message(Clue *clue, const Hit *hit)
{
    if (is_aftermath(hit->text))
        return FALSE;
    g_autofree char *program = rule_group(hit->match, "program");
    if (program && clue->cause->kind != KIND_LINK &&
        line_starts_with_any(program, WORDS("clang", "flang", "gcc", "g++", "c++", "cc1")))
        clue->cause->kind = KIND_COMPILE;
    if (g_str_has_suffix(clue->cause->summary, ":"))
        clue_say(clue, "%s %s", clue->cause->summary, block_text(hit->block, hit->index + 1));
    clue_quote_paragraph(clue, hit->block, hit->index, 3);
    return TRUE;
}

Rule fallback_rules[] = {
    {"rror|RROR|atal|ATAL|npm ERR!",
     PATTERN(
         "^(?:(?<program>[^\\s:]{1,500}+|[A-Za-z]:[^:]{1,500}+) ?: ){0,3}?\\[?"
         "(?:(?:[Ff]atal |FATAL |[A-Z\"][\\w\"]{1,20} |omptarget |JIT session |[A-Z0-9]{2,20}-)?"
         "(?:[Ee]rror|ERROR)|[Ff]atal"
         "|FATAL|npm ERR(?=!))(?: \\d{1,3}:| ?:|\\]|!) ++(?<summary>.+)"),
     USUAL_KIND, RANK_MESSAGE, refine_message},
    {"Exception in thread ", PATTERN("^Exception in thread \"[^\"]*+\" (?<summary>.+)"), USUAL_KIND,
     RANK_MESSAGE, NULL},
    {".rb:", PATTERN("^(?<file>[^\\s:]++):(?<line>\\d++):in [`'][^']++': (?<summary>.+)"),
     USUAL_KIND, RANK_MESSAGE, NULL},
    {"OMP: Error #", PATTERN("^OMP: (?<summary>Error #.+)"), USUAL_KIND, RANK_MESSAGE,
     refine_message},
    {0},
};

static gboolean is_candidate(const Line *line)
{
    return line->role == LINE_OUTPUT && !line->harmless;
}

static int find_complaint(const Block *block)
{
    static Pattern complaint = PATTERN(
        "(?i)(?<![\\w/\\\\.=-])(?:errors?|fatal|fail(?:s|ed|ure)?|cannot|can't|could not|couldn't"
        "|unable to|not found|no such|does not exist|exception|denied|mismatch|invalid|unexpected"
        "|unrecognized|unknown (?:option|argument|command)|missing|timed out|not supported"
        "|undefined|undeclared|not defined|illegal|corrupt(?:ed)?|malformed|incorrect)"
        "(?![\\w/\\\\=-]|\\.\\w)|^expected\\b|^[^\\s:]++:\\d++:\\d++: \\w");
    int length = block_length(block);
    for (int i = block_has_failed(block) ? 0 : MAX(length - LAST_LINES, 0); i < length; i++) {
        const Line *line = block_line(block, i);
        if (is_candidate(line) && pattern_test(&complaint, line->text) && !is_aftermath(line->text))
            return i;
    }
    return -1;
}

static int find_last_words(const Block *block)
{
    static Pattern signed_message = PATTERN("^(?!ninja:|g?make:)\\S++(?<=[a-z]:) \\S");
    /* The end of an excerpt may be anywhere. */
    if (block->unit_test || block->end == END_OF_TEXT)
        return -1;
    int index = block_length(block) - 1;
    if (block->lit_test && strcmp(block_text(block, index), "--") == 0)
        index--;
    const Line *line = block_line(block, index);
    /* bash's trace ends with the command that failed, and these fail without a word. */
    if (block->lit_test && line_starts_with_any(line->text, WORDS("+ not ", "+ grep ", "+ test ")))
        return index;
    if (!is_candidate(line) || *line->text == ' ' || is_aftermath(line->text))
        return -1;
    /* Tests and scripts print much else; "PROGRAM: MESSAGE" is how Unix tools complain. */
    if (block->target)
        return index;
    gboolean may_be_program = block->lit_test || !g_ascii_isupper(*line->text);
    return may_be_program && pattern_test(&signed_message, line->text) ? index : -1;
}

Clue *fallback_guess(const Block *block)
{
    static Pattern place = PATTERN(RULE_PLACE "(.+)");
    /* Words like "failed" are everywhere, so they count only where something is known to have. */
    if (!block_has_failed(block) && block->end == END_ORDINARY)
        return NULL;
    int complaint = find_complaint(block);
    int index = complaint >= 0 ? complaint : find_last_words(block);
    if (index < 0)
        return NULL;
    Clue *clue = clue_new(block_usual_kind(block), complaint >= 0 ? RANK_GUESS : RANK_SYMPTOM);
    const char *command = line_after(block_text(block, index), "+ ");
    clue_say(clue, "%s%s", command ? "command failed: " : "",
             command ? command : block_text(block, index));
    g_autofree char *message = pattern_capture(&place, block_text(block, index), 3);
    if (message && rule_read_place(clue, &place, block_text(block, index)) && clue->cause->file)
        clue_say(clue, "%s", message);
    if (g_str_has_suffix(clue->cause->summary, ":") && is_candidate(block_line(block, index + 1)))
        clue_say(clue, "%s %s", clue->cause->summary,
                 line_unindented(block_text(block, index + 1)));
    clue_quote_paragraph(clue, block, index, 3);
    return clue;
}
