#include "cause/diff.h"

#include "base/pattern.h"

#include <string.h>

static gboolean starts_hunk(const Line *line)
{
    static Pattern heading = PATTERN("^(?:@@ -\\d[\\d,]*+ \\+[\\d,]++ @@"
                                     "|\\*\\*\\* [\\d,]++ \\*\\*\\*\\*$|[\\d,]++[acd][\\d,]++$)");
    return !line->harmless && strchr("@*" G_CSET_DIGITS, *line->text) &&
           pattern_test(&heading, line->text);
}

static Clue *read_hunk(const Block *block, int heading)
{
    g_autoptr(Clue) clue = clue_new(block_usual_kind(block), RANK_MISMATCH);
    const char *removed = "", *added = "";
    gboolean past_divider = FALSE;
    for (int i = heading + 1; i < heading + BLOCK_CONTEXT_LINES; i++) {
        const char *text = block_text(block, i);
        if (!*text || !strchr(" -+!<>", *text) || strcmp(text, "--") == 0)
            break;
        past_divider = past_divider || line_after(text, "---");
        if (*text == ' ' || line_after(text, "---"))
            continue;
        const char **side =
            strchr("+>", *text) || (*text == '!' && past_divider) ? &added : &removed;
        if (!**side)
            *side = text;
        clue_quote_text(clue, text);
    }
    clue_say(clue, "output differs: %s %s", removed, added);
    clue_key_words(clue, "diff");
    return *removed || *added ? g_steal_pointer(&clue) : NULL;
}

Clue *diff_find(const Block *block)
{
    for (int i = 0; i < block_length(block); i++)
        if (starts_hunk(block_line(block, i)))
            return read_hunk(block, i);
    return NULL;
}
