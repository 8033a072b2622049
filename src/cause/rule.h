/* The built-in rules, one table per tool family, and the search that applies them. */
#pragma once

#include "base/pattern.h"
#include "cause/clue.h"

/* Where a rule matched. */
typedef struct {
    const Block *block;
    int index;
    const char *text;
    const GMatchInfo *match;
} Hit;

typedef struct {
    /* Literals of at least four bytes, separated by "|". The pattern is tried only on lines that
     * hold one. */
    const char *gates;
    /* May name the groups summary (by default the whole line), file and line. It must take linear
     * time: anchor it, or bound its repeats. */
    Pattern pattern;
    CauseKind kind; /* or USUAL_KIND; inside a test, a build error becomes KIND_TEST */
    Rank rank;
    /* Completes the clue from the lines around; FALSE leaves the line to later rules. Optional. */
    gboolean (*refine)(Clue *clue, const Hit *hit);
} Rule;

/* Stands for block_usual_kind. */
#define USUAL_KIND KIND_UNKNOWN

/* "FILE:LINE:COLUMN: " or "FILE(LINE,COLUMN): " at the start of a line, or behind "PROGRAM: ". */
#define RULE_PLACE                                                                                 \
    "^(?:\\S++(?<=:) |[a-z]\\w++:(?=/))?(?<file>(?:\\s*+[A-Za-z]:)?[^:]{1,500}?)"                  \
    "[:(](?<line>\\d++)(?:[:,.][\\d.-]++)?\\)? ?: ++"

/* Each ends with an empty rule. The first rule to match a line has it, in this order. */
extern Rule machine_rules[], sanitizer_rules[], crash_rules[], unit_rules[], lit_rules[],
    python_rules[], linker_rules[], docs_rules[], builder_rules[], compiler_rules[],
    fallback_rules[];

#define RULE_MAX_COUNT 192

/* How often each rule has made a clue in one log. Start it at zero. */
typedef struct {
    guint16 uses[RULE_MAX_COUNT];
} RuleBudget;

/* Tries the built-in rules on one line, and replaces *best (which may be NULL) by a better clue. */
void rule_try_builtin(const Block *block, int index, RuleBudget *budget, Clue **best);

/* The clue of the first of the operator's rules (CauseRule *) that matches `text`, or NULL. */
Clue *rule_try_custom(const GPtrArray *rules, const char *text);

/* A named group of the match; NULL if it is absent or empty. */
char *rule_group(const GMatchInfo *match, const char *name);

/* Sets the clue's place from the groups file and line of `pattern`, if that matches `text`. */
gboolean rule_read_place(Clue *clue, Pattern *pattern, const char *text);
