/* Sphinx. */
#include "cause/rule.h"

#define DOCUMENT                                                                                   \
    "^(?<file>(?:[A-Za-z]:)?[^:]{1,500}\\.(?:rst|md|txt|td|py))(?::docstring of [^:]++)?"          \
    ":(?:(?<line>\\d++)?:)? ?"

static gboolean refine_warning(Clue *clue, const Hit *hit)
{
    static Pattern category = PATTERN(" \\[[a-z_.]++\\]$");
    (void)hit;
    /* Only newer versions name the warning's category. */
    g_autofree char *message = pattern_replace(&category, clue->cause->summary, "");
    clue_say(clue, "%s", message);
    clue->anywhere = clue->cause->file != NULL;
    return TRUE;
}

/* The heading only says what sort of error it is; the next line is the error. */
static gboolean refine_heading(Clue *clue, const Hit *hit)
{
    static Pattern placed = PATTERN(DOCUMENT "(?:(?:WARNING|ERROR): )?(.+)");
    int index = hit->index + 1;
    while (*block_text(hit->block, index) == ' ' && index < hit->index + BLOCK_CONTEXT_LINES)
        index++;
    const char *text = block_text(hit->block, index);
    g_autofree char *message = pattern_capture(&placed, text, 3);
    clue_say(clue, "%s", message ? message : text);
    rule_read_place(clue, &placed, text);
    clue_quote_paragraph(clue, hit->block, index, 3);
    return *text && refine_warning(clue, hit);
}

Rule docs_rules[] = {
    {"treated as error:|Extension error|Sphinx error|Configuration error|Theme error|markup error"
     "|Exception occurred:|Application error",
     PATTERN("^(?:Warning, treated as error|Exception occurred|(?:Extension|Sphinx|Configuration"
             "|Theme|Application|reST markup) error(?: \\(.*\\))?):$"),
     KIND_DOCS, RANK_FAILURE, refine_heading},
    {"WARNING: |ERROR: |CRITICAL: |SEVERE: ",
     PATTERN(DOCUMENT "(?:WARNING|ERROR|CRITICAL|SEVERE): (?<summary>.+)"), KIND_DOCS, RANK_ERROR,
     refine_warning},
    {0},
};
