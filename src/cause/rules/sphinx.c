/* Sphinx's errors, and the warnings that it treats as errors. */
#include "cause/rules/rules.h"

#define DOCUMENT                                                                                   \
    "^(?<file>(?:[A-Za-z]:)?[^:]{1,500}\\.(?:rst|md|txt|td|py))(?::docstring of [^:]++)?"          \
    ":(?:(?<line>\\d++)?:)? ?"

static void tidy_message(Candidate *candidate)
{
    static Pattern category = PATTERN(" \\[[a-z_.]++\\]$");
    /* Only newer versions name the warning's category. */
    g_autofree char *message = pattern_replace(&category, candidate->cause->summary, "");
    candidate_set_summary(candidate, "%s", message);
    candidate->key_suffices = candidate->cause->file != NULL;
}

/* Sphinx survives what it reports about a document, unless it was told not to. */
static gboolean refine_document(Candidate *candidate, const RuleHit *hit)
{
    const LogBlock *block = hit->block;
    if (!block_has_failed(block) && block_default_kind(block) != KIND_DOCS)
        candidate->rank = RANK_GUESS;
    tidy_message(candidate);
    return TRUE;
}

/* The heading only says what sort of error it is; the next line is the error. */
static gboolean refine_heading(Candidate *candidate, const RuleHit *hit)
{
    static Pattern located = PATTERN(DOCUMENT "(?:(?:WARNING|ERROR): )?(.+)");
    int index = hit->index + 1;
    while (*block_text(hit->block, index) == ' ' && index < hit->index + BLOCK_CONTEXT_LINES)
        index++;
    const char *text = block_text(hit->block, index);
    g_autofree char *message = pattern_capture(&located, text, 3);
    candidate_set_summary(candidate, "%s", message ? message : text);
    rule_read_location(candidate, &located, text);
    candidate_quote_paragraph(candidate, index, 3);
    tidy_message(candidate);
    return *text != '\0';
}

BuiltinRule sphinx_rules[] = {
    {"treated as error:|Extension error|Sphinx error|Configuration error|Theme error|markup error"
     "|Exception occurred:|Application error",
     PATTERN("^(?:Warning, treated as error|Exception occurred|(?:Extension|Sphinx|Configuration"
             "|Theme|Application|reST markup) error(?: \\(.*\\))?):$"),
     KIND_DOCS, RANK_FAILURE, refine_heading},
    {"WARNING: |ERROR: |CRITICAL: |SEVERE: ",
     PATTERN(DOCUMENT "(?:WARNING|ERROR|CRITICAL|SEVERE): (?<summary>.+)"), KIND_DOCS, RANK_ERROR,
     refine_document},
    {0},
};
