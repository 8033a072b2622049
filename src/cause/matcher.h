/* Finds the rule that applies to one line of a log. */
#pragma once

#include "cause/rule.h"

typedef struct {
    const char *name;
    BuiltinRule *rules;
} RuleFamily;

/* This ends with an empty family. Only the first rule that accepts a line applies.
 */
extern const RuleFamily rule_families[];

#define RULE_MAX_COUNT 192

/* How often each rule has been applied to one log. */
typedef struct {
    guint16 counts[RULE_MAX_COUNT];
    guint8 overruns[RULE_MAX_COUNT]; /* how often each of the operator's reached its limit */
} RuleUses;

/* Tries the built-in rules on one line, and replaces *best, which may be NULL, by a better one.
 * Machine trouble outside a test goes to *trouble, so that it hides no other match. */
void matcher_try_builtin(const LogBlock *block, int index, RuleUses *uses, Candidate **best,
                         Candidate **trouble);

/* Applies the first of the operator's rules (CauseRule *) that matches `line`, or returns NULL. */
Candidate *matcher_try_custom(const LogBlock *block, const GPtrArray *rules, const LogLine *line,
                              RuleUses *uses);
