/* A stretch of log that has at most one cause: a failed test, a failed build command, or the
 * loose lines between those. */
#pragma once

#include "cause/line.h"
#include "model/cause.h"

/* A long block is read through a window. A rule can count on this many lines on either side. */
#define BLOCK_CONTEXT_LINES 100

typedef enum {
    OUTCOME_FAILED,
    OUTCOME_UNSTATED, /* Buildbot's log of a single test lacks the line that says */
    OUTCOME_TIMED_OUT,
    OUTCOME_PASSED_UNEXPECTEDLY,
    OUTCOME_NOT_BUILT,
} Outcome;

typedef enum {
    END_ORDINARY, /* the log goes on with something else, or the block has not ended yet */
    END_GAVE_UP,  /* the step failed right after this block */
    END_OF_TEXT,  /* the log or excerpt stops, perhaps in the middle */
} BlockEnd;

/* Strings are NULL when unknown. */
typedef struct {
    GPtrArray *lines; /* Line * */
    char *step;
    char *target;    /* what ninja or make failed to make */
    char *lit_test;  /* as lit prints it */
    char *unit_test; /* Suite.Case */
    char *program;   /* the path of the unit test's executable */
    char *exit_code; /* as printed above the test's or target's output */
    Outcome outcome;
    gboolean listed_only; /* lit names the test here, and shows no output */
    gboolean under_make;
    BlockEnd end;
} Block;

void block_clear(Block *block);

void block_append(Block *block, const Line *line);

int block_length(const Block *block);

/* Outside the block, these give an empty line that follows a blank one. Borrowed. */
const Line *block_line(const Block *block, int index);
const char *block_text(const Block *block, int index);

/* The first line from `from` on, among at most `count`, that holds one of the NULL-terminated
 * `parts`; -1 if there is none. A negative `count` searches backwards. */
int block_find(const Block *block, int from, int count, const char *const *parts);

/* The lines from `from` up to the next blank one, at most `count`, joined by spaces. */
char *block_paragraph(const Block *block, int from, int count);

gboolean block_is_test(const Block *block);

/* Whether the log says that this very block failed. */
gboolean block_has_failed(const Block *block);

/* The kind that an error has here if its wording does not tell. */
CauseKind block_usual_kind(const Block *block);
