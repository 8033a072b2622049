#include "cause/fallback.h"

#include "cause/rule.h"

/* How near to the end of a step a line must be to count as its reason for failing. */
#define LAST_LINES 6

/* Tallies, and programs that report the failure of another. */
#define AFTERMATH                                                                                  \
    "(?i)\\b\\d{1,9} (?:errors?|warnings?|failed|failures?|tests? failed|FAILED TESTS?)\\b"        \
    "|\\b(?:errors?|fail(?:ed|ures?)?) *+[:=] *+\\d++(?:$|[ ,)]|\\.\\d)"                           \
    "|^\\s*+(?:expectedly )?(?:failed|unresolved) *+:|^FAILED \\(|^(?:FAIL|FAILED|ERROR)$"         \
    "|\\*\\*\\* .{0,500}(?:Error \\d|Waiting for)|(?:sub)?command .{0,300}(?:failed|exited)"       \
    "|build (?:stopped|did NOT|failed|step threw)|(?:exited|failed) with (?:\\w++ ){0,2}"          \
    "(?:code|status|value)|non-zero exit|compilation terminated|too many errors|errors occurred"   \
    "|warnings being treated|step failed|could not compile|aborting due to|Semantic errors in"     \
    "|Not a valid object name|not a git repository|No names found|does not exist: .*json$"         \
    "|^(?:X?FAIL|X?PASS|UNSUPPORTED|ERROR): (?:LLDB|\\w++ \\()|\\.\\.\\. (?:FAIL|ERROR|ok)$"       \
    "|^\\s*+[\\d.]++s: |^\\s++\\S[^:]{0,80} :: |^In (?:file included|function|member|inst)"        \
    "|: In (?:\\w++ ){1,4}|^\\s*+#\\d++ |^\\s++File \"|^\\s++raise |^Traceback |^elapsedTime"      \
    "|^checking |\\(ignored\\)$|^PLEASE |^Included from |^[IVDE]\\[\\d\\d:"

static Pattern aftermath = PATTERN(AFTERMATH);

static gboolean refine_message(Clue *clue, const Hit *hit)
{
    g_autofree char *program = rule_group(hit->match, "program");
    if (program && !block_is_test(hit->block) && line_has_any(program, WORDS("clang", "gcc", "++")))
        clue->cause->kind = clue->cause->kind == KIND_LINK ? KIND_LINK : KIND_COMPILE;
    if (g_str_has_suffix(clue->cause->summary, ":"))
        clue_say(clue, "%s %s", clue->cause->summary, block_text(hit->block, hit->index + 1));
    clue_quote_paragraph(clue, hit->block, hit->index, 3);
    return TRUE;
}

/* Words like "failed" are everywhere, so they count only where something is known to have. */
static gboolean refine_guess(Clue *clue, const Hit *hit)
{
    const Block *block = hit->block;
    static Pattern place = PATTERN(RULE_PLACE);
    if (!block_has_failed(block) &&
        !(block->end != END_ORDINARY && hit->index >= block_length(block) - LAST_LINES))
        return FALSE;
    rule_read_place(clue, &place, hit->text);
    clue_quote_paragraph(clue, block, hit->index, 3);
    clue->cause->generic = TRUE;
    return TRUE;
}

Rule fallback_rules[] = {
    {"rror|RROR|atal|ATAL|fail|Fail|FAIL|exited|not exist", PATTERN(AFTERMATH), USUAL_KIND,
     RANK_NONE, NULL},
    {"rror|RROR|atal|ATAL|npm ERR!",
     PATTERN("^(?:(?<program>[^\\s:]{1,500}+|[A-Za-z]:[^:]{1,500}+) ?: ){0,3}?\\[?"
             "(?:(?:[Ff]atal |FATAL |[A-Z\"][\\w\"]{1,20} )?(?:[Ee]rror|ERROR)|[Ff]atal|FATAL"
             "|npm ERR(?=!))(?: ?:|\\]|!) ++(?<summary>.+)"),
     USUAL_KIND, RANK_MESSAGE, refine_message},
    {"rror|RROR|atal|ATAL|fail|Fail|FAIL|annot |an't |ould not|ouldn't|nable to|not found|o such "
     "|xception|denied|ismatch|nvalid|nexpected|nrecognized|nknown|issing|imed out|not supported",
     PATTERN("(?i)(?<![\\w/\\\\.=-])(?:errors?|fatal|fail(?:s|ed|ure)?|cannot|can't|could not"
             "|couldn't|unable to|not found|no such|exception|denied|mismatch|invalid|unexpected"
             "|unrecognized|unknown (?:option|argument|command)|missing|timed out|not supported)"
             "(?![\\w/\\\\=-]|\\.\\w)"),
     USUAL_KIND, RANK_GUESS, refine_guess},
    {0},
};

Clue *fallback_last_words(const Block *block)
{
    int index = block_length(block) - 1;
    const Line *line = block_line(block, index);
    /* Indented lines continue something, and the end of an excerpt may be anywhere. */
    if (line->role != LINE_OUTPUT || !g_ascii_isalpha(*line->text) || block->unit_test ||
        block->end == END_OF_TEXT || pattern_test(&aftermath, line->text))
        return NULL;
    Clue *clue = clue_new(block_usual_kind(block), RANK_SYMPTOM);
    clue_say(clue, "%s", line->text);
    clue_quote(clue, block, index);
    clue->cause->generic = TRUE;
    return clue;
}
