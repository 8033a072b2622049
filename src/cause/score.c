#include "cause/score.h"

#include "base/pattern.h"

#include <string.h>

#define SCORE_BYTES (96 * KIB)
#define LAST_LINES 6 /* in these, and in a single command's output, any score is enough */
#define LATE_LINES 64

#define SHAPE(text) PATTERN("(?m)" text)
/* A part of a path or an option is no word. */
#define WORD(list) PATTERN("(?i)\\b(?<![/\\\\.=-])(?:" list ")(?![\\w/\\\\=-]|\\.\\w)")

typedef struct {
    const char *name;
    int weight, if_first; /* for each line of this class, and in addition for the first */
    Pattern pattern;
} LineClass;

/* Rows of the table. */
enum { LAST_OF_WORDS = 4, RED = 10, ANY, LATE };

/* tests/fit-scorer sets the weights. A line can be chosen only for a class up to "red". */
/* clang-format off */
static LineClass table[] = {
    {"error",       5,   2, WORD("error|fatal|panic|exception|critical")},
    {"failure",   -11, -16, WORD("fail(?:s|ed|ures?|ing)?")},
    {"problem",    -7,   2, WORD("can(?:not|'t)|could(?: not|n't)|failed to|no such|missing|denied"
        "|not (?:found|exist|defined|supported|available)|invalid|illegal|incorrect|refused|conflict"
        "|un(?:able|defined|declared|known|recognized|expected|supported|available)|corrupt(?:ed)?"
        "|malformed")},
    {"mismatch",   19,  18, WORD("assert(?:ion|ing)?|expect(?:ed|ing)|actual|mismatch|differs?"
        "|not (?:match|equal)")},
    {"stop",        7,   6, WORD("timed out|crashed|killed|aborted|segmentation")},
    {"verdict",   -12,  23, SHAPE("FAIL(?:ED|URE)?\\b|ERROR\\b|✗|✖|✘|✕|●|^ *+not ok ")},
    {"label",      15,  17, SHAPE("(?:rror|RROR|atal|ailure)(?:\\[\\w++\\])?[:!]|^[E!] ")},
    {"exception",   9,  15, SHAPE("(?<=[A-Za-z])E(?:rror|xception)(?:[:)]|$)")},
    {"location",   -2,  21, SHAPE("^[ \\t]*+(?:\\[\\w++\\] )?(?:[^\\s:(]++(?<=[a-z])"
     "(?:: ?| ?\\()\\d++[:,)].{9}|\\d++:\\d++\\s++\\D)| (?:at|on) line \\d")},
    {"numbered",    1,   7, SHAPE("^ *+\\d{1,3}\\)(?: |$)")},
    {"red",         6, -15, {0}},
    {"any",        10,   0, {0}},
    {"late",        7,   0, {0}},
    {"warning",    -7,   0, WORD("warn(?:ings?)?|deprecated|notice|debug|info")},
    {"success",     0,   0, WORD("ok|(?:pass|skip|ignor|retry|success)[a-z]{0,5}|optional")},
    {"wrapper",   -15,   0, WORD("exit(?:ed)?|command|build|make|npm|task|recipe|tests")},
    {"advice",     11,   0, WORD("please|see|try|your?|help|usage|should")},
    {"indented",    5,   0, SHAPE("^[ \\t]")},
};
/* clang-format on */

#define UP_TO(last) ((2U << (last)) - 1)

gboolean score_is_excluded(const LogBlock *block, int index)
{
    static Pattern counts = PATTERN(
        "(?i)\\b\\d{1,9} (?:errors?|warnings?|fail(?:ed|ing|ures?)|tests? failed)(?:$|[,.)]| (?:gen"
        "|in |out of|test|and ))|\\b(?:errors?|fail(?:ed|ures?)?) {0,20}+[:=] {0,9}+\\d++"
        "(?:$|[,)]| [ (])|^FAILED \\(|^(?:FAIL|FAILED|ERROR)$|too many errors|errors occurred");
    static Pattern propagated = PATTERN(
        "(?i)\\*\\*\\* .{0,200}(?:Error \\d|Waiting for)|command.{1,200}(?:failed|exited)"
        "|build (?:stopped|did NOT|failed|step threw)|(?:exited|failed) with (?:\\w++ ){0,2}"
        "(?:code|status|value|\\d)|non-zero exit|returned (?:\\d++ exit|status)|LNK1120|LNK1169"
        "|symbol\\(s\\) not found|compilation terminated|warnings being treated|^npm ERR! (?:code|err)"
        "|could not compile|finished with problems|(?:bad|returned|completed with) exit |see above"
        "|a failure occurred in|failed \\(\\w++ phase\\)|exited-with-error|build errors:$"
        "|recipe for target .{0,500} failed$|(?:ninja|make|script|job|step) failed|^\\w++ aborted!"
        "|\\btests? (?:failed[.,]|failed$|unsuccessful)|total time:|aborting due to"
        "|Semantic errors in|not recoverable|' is empty\\.$|does not exist: .{0,500}json$");
    /* These are probes that may fail, the names of tests, stack frames, and protocol traces. */
    static Pattern unrelated = PATTERN(
        "Not a valid object name|not a git repository|No names found|^checking |\\(ignored\\)$"
        "|^(?:X?FAIL|X?PASS|UNSUPPORTED|ERROR): (?:LLDB|\\w++ \\()|\\.\\.\\. (?:FAIL|ERROR)$"
        "|^\\s*+[\\d.]++s: |^\\s++\\S[^:]{0,80} :: |^In file included|^Included from |^PLEASE "
        "|: [Ii]n (?:\\w++ ){1,4}|^\\s*+#\\d++ |^\\s++(?:File \"|raise |at )|^Traceback "
        "|:\\d++: (?:  ++(?:recursively )?(?:required|in) |\\w+Warning: )|^\\s++(?:inlined )?from "
        "|^elapsedTime|^[A-Z0-9]++-(?:INFO|WARNING): "
        "|^[IVDE]\\[\\d\\d:|\\{\"\\w++\":|^\\s*+\"\\w++\": |^Skipping |^g?make\\S*+ (?:Entering|Leaving) ");
    const char *text = block_text(block, index);
    /* A fatal error ends its program, so much more output shows that the script went on. */
    if (line_after(text, "fatal: ") && index + BLOCK_CLOSING_LINES < block_length(block) &&
        !block_is_bounded(block))
        return TRUE;
    return pattern_test(&unrelated, text) || pattern_test(&propagated, text) ||
           pattern_test(&counts, text);
}

gboolean score_reads_like_error(const LogBlock *block, int index)
{
    for (guint row = 0; row <= LAST_OF_WORDS; row++)
        if (pattern_test(&table[row].pattern, block_text(block, index)))
            return !score_is_excluded(block, index);
    return FALSE;
}

int score_start(const LogBlock *block)
{
    int start = block_length(block), least = MAX(start - SCORE_LINES, 0);
    for (gsize bytes = 0; start > least && bytes < SCORE_BYTES;)
        bytes += strlen(block_text(block, --start));
    return start;
}

/* Sets a bit in found[i] for each row that line start + i has. For speed, each pattern is searched
 * for in all the lines at once. */
static void find_classes(const LogBlock *block, int start, int count, guint *found)
{
    g_autoptr(GString) text = g_string_new(NULL);
    int ends[SCORE_LINES];
    for (int i = 0; i < count; i++) {
        const LogLine *line = block_line(block, start + i);
        found[i] = (guint)line->red << RED | 1U << ANY | (guint)(count - i <= LATE_LINES) << LATE;
        ends[i] = (int)g_string_append_c(g_string_append(text, line->text), '\n')->len;
    }
    for (guint row = 0; row < G_N_ELEMENTS(table); row++) {
        g_autoptr(GMatchInfo) match =
            table[row].pattern.source ? pattern_match(&table[row].pattern, text->str) : NULL;
        for (int i = 0, at; match && g_match_info_matches(match); g_match_info_next(match, NULL)) {
            g_match_info_fetch_pos(match, 0, &at, NULL);
            while (i + 1 < count && ends[i] <= at)
                i++;
            found[i] |= 1U << row;
        }
    }
}

static int add_weights(const LogBlock *block, int index, guint classes, guint first)
{
    g_autoptr(GString) reasons = block->trace ? g_string_new(NULL) : NULL;
    int score = 0;
    for (guint row = 0; row < G_N_ELEMENTS(table); row++) {
        guint has = classes >> row & 1, is_first = first >> row & 1;
        score += (int)has * table[row].weight + (int)is_first * table[row].if_first;
        if (reasons && has)
            g_string_append_printf(reasons, ", %s%s", is_first ? "first " : "", table[row].name);
    }
    if (reasons)
        trace_set_outcome(trace_add(block->trace, "scorer", block_line(block, index)->number,
                                    block_text(block, index), "guess"),
                          "scores %d for%s", score, reasons->str + 1);
    return score;
}

int score_choose(const LogBlock *block)
{
    int start = score_start(block), count = block_length(block) - start, best = -1,
        best_score = G_MININT;
    guint found[SCORE_LINES], seen = 0;
    if (count > 0)
        find_classes(block, start, count, found);
    for (int i = 0; i < count; i++) {
        const LogLine *line = block_line(block, start + i);
        /* The errors of a script's earlier commands count only if the later ones show none. */
        if (line_is_trace(line))
            best_score = G_MININT;
        if (line->role != LINE_OUTPUT || line->harmless || !(found[i] & UP_TO(RED)) ||
            score_is_excluded(block, start + i))
            continue;
        int score = add_weights(block, start + i, found[i], found[i] & ~seen & UP_TO(RED));
        seen |= found[i];
        if (score > best_score &&
            (score > 0 || count - i <= LAST_LINES || block_is_bounded(block))) {
            best = start + i;
            best_score = score;
        }
    }
    return best;
}
