#include "cause/rule.h"

const char *rule_text(const RuleHit *hit, int offset)
{
    return block_text(hit->block, hit->index + offset);
}

int rule_find(const RuleHit *hit, int count, const char *const *parts)
{
    return block_find(hit->block, hit->index + (count < 0 ? -1 : 1), count, parts);
}

char *rule_group(const RuleHit *hit, const char *name)
{
    return pattern_named_group(hit->match, name);
}

void rule_set_location(Candidate *candidate, const RuleHit *hit)
{
    g_autofree char *file = rule_group(hit, "file");
    g_autofree char *line = rule_group(hit, "line");
    if (file)
        candidate_set_location(candidate, file, line ? g_ascii_strtoll(line, NULL, 10) : 0);
}

gboolean rule_read_location(Candidate *candidate, Pattern *pattern, const char *text)
{
    g_autoptr(Match) match = pattern_match(pattern, text);
    if (match)
        rule_set_location(candidate, &(RuleHit){.match = match});
    return match != NULL;
}
