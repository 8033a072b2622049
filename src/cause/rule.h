/* What a built-in rule consists of, and the helpers for writing one. The rules are in rules/. */
#pragma once

#include "base/pattern.h"
#include "cause/candidate.h"

/* The line that a rule matched. */
typedef struct {
    const LogBlock *block;
    int index;
    const char *text;
    const Match *match;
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

/* These are block_text and block_find, counted from the line that matched. They look below it, or
 * above it if the number is negative. */
const char *rule_text(const RuleHit *hit, int offset);
int rule_find(const RuleHit *hit, int count, const char *const *parts);

/* Returns a copy of a named group, or NULL if it is absent or empty. */
char *rule_group(const RuleHit *hit, const char *name);

/* Takes the location from the groups file and line. */
void rule_set_location(Candidate *candidate, const RuleHit *hit);

/* The same for another line and pattern. Returns whether `pattern` matches. */
gboolean rule_read_location(Candidate *candidate, Pattern *pattern, const char *text);
