/* The output of diff, in its normal, context and unified forms. */
#include "cause/rules/rules.h"

static gboolean starts_hunk(const LogLine *line)
{
    static Pattern heading = PATTERN("^(?:@@ -\\d[\\d,]*+ \\+[\\d,]++ @@"
                                     "|\\*\\*\\* [\\d,]++ \\*\\*\\*\\*$|[\\d,]++[acd][\\d,]++$)");
    return !line->harmless && strchr("@*" G_CSET_DIGITS, *line->text) &&
           pattern_test(&heading, line->text);
}

static Candidate *read_hunk(const LogBlock *block, int heading)
{
    g_autoptr(Candidate) candidate = candidate_new(block, block_default_kind(block), RANK_MISMATCH);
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
        candidate_quote_text(candidate, text);
    }
    candidate_set_summary(candidate, "output differs: %s %s", removed, added);
    signature_set_key(candidate, "diff");
    return *removed || *added ? g_steal_pointer(&candidate) : NULL;
}

Candidate *diff_find(const LogBlock *block)
{
    for (int i = 0; i < block_length(block); i++)
        if (starts_hunk(block_line(block, i)))
            return candidate_trace(read_hunk(block, i), "diff", block_line(block, i));
    return NULL;
}
