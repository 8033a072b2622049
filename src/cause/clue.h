/* A cause in the making: what a rule found, and how far to trust it. */
#pragma once

#include "cause/block.h"

#define CLUE_EXCERPT_LINES 6

/* Within a block the highest rank wins, and among equals the first line. */
typedef enum {
    RANK_NONE,    /* looks like an error and tells nothing: "ninja: build stopped" */
    RANK_SYMPTOM, /* better than silence: "'<stdin>' is empty" */
    RANK_GUESS,
    RANK_MISMATCH, /* wrong output, which an earlier error would explain */
    RANK_MESSAGE,  /* an error in the form that any program may use */
    RANK_ERROR,    /* an error in a known tool's form */
    RANK_FAILURE,  /* a test framework's finding; tests often print errors on purpose */
    RANK_SIGNAL,   /* a program died */
    RANK_DEATH,    /* and said why */
    RANK_OUTCOME,  /* lit's own finding, such as a timeout */
    RANK_MACHINE,
    RANK_DISK, /* a full disk explains any other failure in the log */
    RANK_CUSTOM,
} Rank;

typedef struct {
    Cause *cause;
    Rank rank;
    char *key;         /* tells this fault from others; by default its place, or else its words */
    gboolean anywhere; /* the key is enough, whichever test or target ran into the fault */
    /* The test's program ended without a word, in a pipeline, where bash reports no signal. */
    gboolean silent_death;
} Clue;

Clue *clue_new(CauseKind kind, Rank rank);
void clue_free(Clue *clue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Clue, clue_free)

/* Sets the summary, with long paths shortened. The arguments may refer to the old summary. */
void clue_say(Clue *clue, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets the file, from a path as the builder printed it, and the line. */
void clue_place(Clue *clue, const char *path, gint64 line);

/* Sets the key to the words of `text` that all builders share. */
void clue_key_words(Clue *clue, const char *text);

/* These add a line to the excerpt, unless that is full. An index outside the block is ignored. */
void clue_quote_text(Clue *clue, const char *text);
void clue_quote(Clue *clue, const Block *block, int index);

/* Quotes at most `count` lines from `from` on, up to the next blank one or command. */
void clue_quote_paragraph(Clue *clue, const Block *block, int from, int count);

/* Puts `clue` in *best if that is NULL or of lower rank, and frees the loser. `clue` may be NULL.
 */
void clue_keep_better(Clue **best, Clue *clue);
