#include "cause/score.h"

#include "base/pattern.h"

#include <string.h>

#define SCORE_BYTES (96 * KIB)
#define LAST_LINES 6 /* in these, and in a single command's output, any score is enough */
#define LATE_LINES 64
#define MAX_WORD_BYTES 16
#define SEPARATORS " \t:,;!()[]<>\"`*"

#define SHAPE(text) "", PATTERN("(?m)" text)

typedef struct {
    const char *name;
    int weight, if_first; /* for each line of this class, and in addition for the first */
    const char *words;    /* in lower case; "-" joins two words */
    Pattern shape;
} LineClass;

/* Rows of the table. */
enum { LAST_OF_WORDS = 4, RED = 10, ANY, LATE, INDENTED };
#define UP_TO(row) ((2U << (row)) - 1)

/* tests/fit-scorer sets the weights. A line can be chosen only for a class up to "red". */
/* clang-format off */
static LineClass table[] = {
    {"error",       6,   4, "error fatal panic exception critical", {0}},
    {"failure",   -10, -15, "fail fails failed failure failures failing", {0}},
    {"problem",    -7,   2, "cannot can't couldn't could-not failed-to unable not-found no-such "
        "not-exist missing undefined undeclared not-defined unknown unrecognized unexpected "
        "invalid illegal denied refused unsupported not-supported unavailable not-available "
        "corrupt corrupted malformed incorrect conflict", {0}},
    {"mismatch",   19,  18, "assert assertion asserting expected expecting actual mismatch "
        "not-match not-equal differ differs", {0}},
    {"stop",        6,   6, "timed-out crashed killed aborted segmentation", {0}},
    {"verdict",   -13,  23, SHAPE("FAIL(?:ED|URE)?\\b|ERROR\\b|✗|✖|✘|✕|●|not ok \\d")},
    {"label",      14,  17, SHAPE("(?:rror|RROR|atal|ailure)(?:\\[\\w++\\])?[:!]|\n[E!] ")},
    {"exception",   9,  15, SHAPE("(?<=[A-Za-z])E(?:rror|xception)(?:[:)]|$)")},
    {"location",   -2,  21, SHAPE("^(?:[ \\t]*+(?:\\[\\w++\\] )?(?:[^\\s:(]++(?<=[a-z])(?:: ?| ?\\()"
        "\\d++[:,)].{9}|\\d++:\\d++\\s++\\D)|.*? (?:at|on) line \\d)")},
    {"numbered",    1,   7, SHAPE("^ *+\\d{1,3}\\)(?: |$)")},
    {"red",         7, -14, "", {0}},
    {"any",         9,   0, "", {0}},
    {"late",        7,   0, "", {0}},
    {"indented",    7,   0, "", {0}},
    {"warning",    -5,   0, "warning warnings warn deprecated notice debug info", {0}},
    {"success",    -4,   0, "ok pass passed passing success successful successfully skip skipped "
        "skipping ignored ignoring retry retrying optional", {0}},
    {"wrapper",   -14,   0, "exit exited command build make npm task recipe tests", {0}},
    {"advice",     10,   0, "please see try you your help usage should", {0}},
};
/* clang-format on */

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

/* Maps each word to its row. */
static gpointer index_words(G_GNUC_UNUSED gpointer unused)
{
    GHashTable *words = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint row = 0; row < G_N_ELEMENTS(table); row++) {
        g_autofree char **list = g_strsplit(table[row].words, " ", -1);
        for (char **word = list; *word; word++)
            g_hash_table_insert(words, *word, &table[row]);
    }
    return words;
}

/* Returns a bit for each row that has a word of `text`. A part of a path or option is no word. */
static guint find_words(const char *text)
{
    static GOnce once = G_ONCE_INIT;
    GHashTable *words = g_once(&once, index_words, NULL);
    char pair[2 * MAX_WORD_BYTES + 2] = "";
    guint found = 0;
    for (gsize length, kept = 0; *(text += strspn(text, SEPARATORS)); text += length) {
        length = strcspn(text, SEPARATORS);
        gsize size = length - (text[length - 1] == '.');
        if (size > MAX_WORD_BYTES)
            continue;
        for (gsize i = 0; i < size; i++)
            pair[kept + i] = (char)(text[i] | (g_ascii_isupper(text[i]) ? 0x20 : 0));
        pair[kept + size] = '\0';
        const LineClass *row = kept ? g_hash_table_lookup(words, pair) : NULL;
        row = row ? row : g_hash_table_lookup(words, pair + kept);
        found |= row ? 1U << (row - table) : 0;
        memmove(pair, pair + kept, size);
        pair[size] = '-';
        kept = size + 1;
    }
    return found;
}

gboolean score_reads_like_error(const LogBlock *block, int index)
{
    return (find_words(block_text(block, index)) & UP_TO(LAST_OF_WORDS)) &&
           !score_is_excluded(block, index);
}

int score_start(const LogBlock *block)
{
    int start = block_length(block), least = MAX(start - SCORE_LINES, 0);
    for (gsize bytes = 0; start > least && bytes < SCORE_BYTES;)
        bytes += strlen(block_text(block, --start));
    return start;
}

/* Sets a bit in found[i] for each row that line start + i has. For speed, each shape is searched
 * for in all the lines at once. */
static void find_classes(const LogBlock *block, int start, int count, guint *found)
{
    g_autoptr(GString) text = g_string_new(NULL);
    int ends[SCORE_LINES];
    for (int i = 0; i < count; i++) {
        const LogLine *line = block_line(block, start + i);
        found[i] = find_words(line->text) | (guint)g_ascii_isspace(*line->text) << INDENTED |
                   (guint)line->red << RED | 1U << ANY | (guint)(count - i <= LATE_LINES) << LATE;
        ends[i] = (int)g_string_append_c(g_string_append(text, line->text), '\n')->len;
    }
    for (guint row = 0; row < G_N_ELEMENTS(table); row++) {
        int i = 0;
        EACH_MATCH (match, &table[row].shape, table[row].shape.source ? text->str : NULL) {
            while (i + 1 < count && text->str + ends[i] <= match->start)
                i++;
            found[i] |= 1U << row;
        }
    }
}

/* `reasons` may be NULL. */
static int add_weights(guint classes, guint first, GString *reasons)
{
    int score = 0;
    for (guint row = 0; classes >> row; row++) {
        guint has = classes >> row & 1, is_first = first >> row & 1;
        score += (int)has * table[row].weight + (int)is_first * table[row].if_first;
        if (reasons && has)
            g_string_append_printf(reasons, ", %s%s", is_first ? "first " : "", table[row].name);
    }
    return score;
}

int score_choose(const LogBlock *block)
{
    int start = score_start(block), end = block_length(block), best = -1, to_beat = G_MININT;
    int lenient = block_is_bounded(block) ? start : end - LAST_LINES;
    guint found[SCORE_LINES] = {0}, seen = 0;
    if (start < end)
        find_classes(block, start, end - start, found);
    for (int i = start; i < end; i++) {
        const LogLine *line = block_line(block, i);
        guint classes = found[i - start], first = classes & UP_TO(RED) & ~seen;
        /* The errors of a script's earlier commands count only if the later ones show none. */
        if (line_is_trace(line))
            to_beat = G_MININT;
        if (line->role != LINE_OUTPUT || line->harmless || !(classes & UP_TO(RED)))
            continue;
        g_autoptr(GString) reasons = block->trace ? g_string_new(NULL) : NULL;
        int score = add_weights(classes, first, reasons);
        gboolean wins = score > to_beat && (score > 0 || i >= lenient);
        /* The exclusions are slow, so they are tried only where they matter. */
        if (!(wins || first || reasons) || score_is_excluded(block, i))
            continue;
        if (reasons)
            trace_set_outcome(trace_add(block->trace, "scorer", line->number, line->text, "guess"),
                              "scores %d for%s", score, reasons->str + 1);
        seen |= classes;
        best = wins ? i : best;
        to_beat = wins ? score : to_beat;
    }
    return best;
}
