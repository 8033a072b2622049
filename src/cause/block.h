/* A block is a part of a log with at most one cause: a failed test, a failed build command, or the
 * lines between those. */
#pragma once

#include "cause/line.h"
#include "model/cause.h"

/* A long block is not kept whole, but a rule can read this many lines before and after its own. */
#define BLOCK_CONTEXT_LINES 100

/* Wrappers print at most this many lines after an error that ends a script. */
#define BLOCK_CLOSING_LINES 20

typedef enum {
    OUTCOME_FAILED,
    OUTCOME_UNSTATED, /* Buildbot's log of a single test has no result line */
    OUTCOME_TIMED_OUT,
    OUTCOME_PASSED_UNEXPECTEDLY,
    OUTCOME_NOT_BUILT,
} LitOutcome;

typedef enum {
    END_ORDINARY,    /* the log goes on with something else, or the block has not ended yet */
    END_STEP_FAILED, /* the step or a target failed right after this block */
    END_TOLERATED,   /* the step ended with warnings, so its failures did not fail the build */
    END_OF_TEXT,     /* the log or excerpt stops, perhaps in the middle */
} BlockEnd;

/* Strings are NULL when unknown. */
typedef struct {
    GPtrArray *lines;            /* LogLine * */
    GPtrArray *trace;            /* TraceMatch *; borrowed, and NULL unless a trace is wanted */
    gsize first_line, last_line; /* its place in the log, with the markers around it */
    char *step;
    char *target;    /* what ninja or make failed to make */
    char *lit_test;  /* as lit prints it */
    char *unit_test; /* Suite.Case */
    char *program;   /* the path of the unit test's executable */
    char *exit_code; /* as printed above the test's or target's output */
    LitOutcome outcome;
    gboolean listed_only;  /* lit names the test here, and shows no output */
    gboolean unnamed_test; /* this is lit's output for a test whose heading was cut off */
    gboolean unit_running; /* the unit test has started, and has no result */
    gboolean under_make;
    BlockEnd end;
} LogBlock;

void block_clear(LogBlock *block);

void block_append(LogBlock *block, const LogLine *line);

int block_length(const LogBlock *block);

/* These return borrowed lines. Outside the block, they return an empty one with after_blank set. */
const LogLine *block_line(const LogBlock *block, int index);
const char *block_text(const LogBlock *block, int index);
const char *block_unindented(const LogBlock *block, int index);

/* Searches `count` lines from `from` on, backwards if `count` is negative, for any of the
 * NULL-terminated `parts`. Returns the line's index, or -1. */
int block_find(const LogBlock *block, int from, int count, const char *const *parts);

/* Joins at most `count` lines from `from` on with spaces, and stops at a blank line. */
char *block_paragraph(const LogBlock *block, int from, int count);

gboolean block_is_test(const LogBlock *block);

/* Whether the log names this block as a failed test or target. */
gboolean block_has_failed(const LogBlock *block);

/* Whether the block is the output of one test or one command, and of nothing else. */
gboolean block_is_bounded(const LogBlock *block);

/* The kind that the block's test, target or step suggests for an error, or KIND_UNKNOWN. */
CauseKind block_default_kind(const LogBlock *block);
