/* Error messages of tools that no other rule knows. */
#include "cause/rules/rules.h"
#include "cause/score.h"

static gboolean refine_message(Candidate *candidate, const RuleHit *hit)
{
    g_autofree char *program = rule_group(hit, "program");
    if (program && candidate->cause->kind != KIND_LINK &&
        line_starts_with_any(program, WORDS("clang", "flang", "gcc", "g++", "c++", "cc1")))
        candidate->cause->kind = KIND_COMPILE;
    if (g_str_has_suffix(candidate->cause->summary, ":"))
        candidate_append(candidate, " ", rule_text(hit, 1));
    candidate_quote_paragraph(candidate, hit->index, 3);
    return !score_is_excluded(hit->block, hit->index);
}

BuiltinRule message_rules[] = {
    {"rror|RROR|atal|ATAL",
     PATTERN(
         "^(?:(?<program>[^\\s:]{1,500}+|[A-Za-z]:[^:]{1,500}+) ?: ){0,3}?\\[?"
         "(?:(?:[Ff]atal |FATAL |[A-Z\"][\\w\"]{1,20} |omptarget |JIT session |[A-Z0-9]{2,20}-)?"
         "(?:[Ee]rror|ERROR)|[Ff]atal|FATAL)(?: \\d{1,3}:| ?:|\\]|!) ++(?<summary>.+)"),
     KIND_FROM_CONTEXT, RANK_MESSAGE, refine_message},
    {"OMP: Error #", PATTERN("^OMP: (?<summary>Error #.+)"), KIND_FROM_CONTEXT, RANK_MESSAGE,
     refine_message},
    {0},
};

int message_find_last(const LogBlock *block)
{
    static Pattern program_message = PATTERN("^(?!ninja:|g?make:)\\S++(?<=[a-z]:) \\S");
    /* The end of an excerpt may be anywhere. */
    if (block->unit_test || block->end == END_OF_TEXT)
        return -1;
    int index = block_length(block) - 1;
    index -= block->lit_test && strcmp(block_text(block, index), "--") == 0;
    const LogLine *line = block_line(block, index);
    /* bash's trace ends with the command that failed, and these commands print nothing. */
    if (block->lit_test && line_starts_with_any(line->text, WORDS("+ not ", "+ grep ", "+ test ")))
        return index;
    if (line->role != LINE_OUTPUT || line->harmless || *line->text == ' ' ||
        score_is_excluded(block, index))
        return -1;
    /* Tests and scripts print much else, so there the line must be "PROGRAM: MESSAGE". */
    gboolean may_be_program = block->lit_test || !g_ascii_isupper(*line->text);
    return block->target || (may_be_program && pattern_test(&program_message, line->text)) ? index
                                                                                           : -1;
}

Candidate *message_read(const LogBlock *block, int index, CandidateRank rank)
{
    static Pattern location = PATTERN(RULE_LOCATION "(.+)");
    if (index < 0)
        return NULL;
    const char *text = block_unindented(block, index), *command = line_after(text, "+ ");
    Candidate *candidate = candidate_new(block, block_default_kind(block), rank);
    g_autofree char *message = pattern_capture(&location, text, 3);
    if (message)
        rule_read_location(candidate, &location, text);
    candidate_set_summary(candidate, "%s%s", command ? "command failed: " : "",
                          command                  ? command
                          : candidate->cause->file ? message
                                                   : text);
    /* A heading or a bare number says nothing without the next line. */
    if ((g_str_has_suffix(text, ":") || !strchr(text, ' ')) &&
        block_line(block, index + 1)->role == LINE_OUTPUT)
        candidate_append(candidate, " ", block_unindented(block, index + 1));
    candidate_quote_paragraph(candidate, index, 3);
    return candidate_trace(candidate, rank == RANK_GUESS ? "best score" : "last message",
                           block_line(block, index));
}
