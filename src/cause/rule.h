/* Applies rules to one line of a log. The built-in rules are in rules/. */
#pragma once

#include "base/pattern.h"
#include "cause/candidate.h"

/* The line that a rule matched. */
typedef struct {
    const LogBlock *block;
    int index;
    const char *text;
    const GMatchInfo *match;
} RuleHit;

typedef struct {
    /* Literals of at least four bytes, separated by "|". For speed, the pattern is tried only on
     * lines that contain one of them. */
    const char *keywords;
    /* It may name the groups summary (by default the whole line), file, line, test and key. It must
     * take linear time, so anchor it or bound its repeats. */
    Pattern pattern;
    CauseKind kind; /* inside a test, a build error becomes KIND_TEST */
    CandidateRank rank;
    /* Optional. Adds what the nearby lines say, or returns FALSE to leave the line to later rules.
     */
    gboolean (*refine)(Candidate *candidate, const RuleHit *hit);
} BuiltinRule;

/* A rule with this kind takes its kind from block_default_kind. */
#define KIND_FROM_CONTEXT KIND_UNKNOWN

/* Matches "FILE:LINE:COLUMN: " or "FILE(LINE,COLUMN): " at the start, or after "PROGRAM: ". */
#define RULE_LOCATION                                                                              \
    "^(?:\\S++(?<=:) |[a-z]\\w++:(?=/))?(?<file>(?:\\s*+[A-Za-z]:)?[^:]{1,500}?)"                  \
    "[:(](?<line>\\d++)(?:[:,.][\\d.-]++)?\\)? ?: ++"

/* The tables of built-in rules, ending with NULL. Only the first rule that accepts a line applies.
 */
extern BuiltinRule *const rule_families[];

#define RULE_MAX_COUNT 192

/* How often each rule has been applied to one log. */
typedef struct {
    guint16 counts[RULE_MAX_COUNT];
} RuleUses;

/* Tries the built-in rules on one line, and replaces *best, which may be NULL, by a better one. */
void rule_try_builtin(const LogBlock *block, int index, RuleUses *uses, Candidate **best);

/* Applies the first of the operator's rules (CauseRule *) that matches `text`, or returns NULL. */
Candidate *rule_try_custom(const LogBlock *block, const GPtrArray *rules, const char *text);

/* These are block_text and block_find, counted from the line that matched. They look below it, or
 * above it if the number is negative. */
const char *rule_text(const RuleHit *hit, int offset);
int rule_find(const RuleHit *hit, int count, const char *const *parts);

/* Returns a copy of a named group, or NULL if it is absent or empty. */
char *rule_group(const RuleHit *hit, const char *name);

/* If `pattern` matches `text`, takes the location from its groups file and line and returns TRUE.
 */
gboolean rule_read_location(Candidate *candidate, Pattern *pattern, const char *text);
