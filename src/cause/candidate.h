/* A possible cause that a rule found in a block, with a rank that says how much it explains. */
#pragma once

#include "cause/block.h"
#include "cause/trace.h"

#define CANDIDATE_EXCERPT_LINES 6

/* Within a block the highest rank wins. Among equal ranks, the first line wins. */
typedef enum {
    RANK_NONE,     /* looks like an error but explains nothing: "ld returned 1" */
    RANK_SYMPTOM,  /* a result of the real error: "'<stdin>' is empty" */
    RANK_GUESS,    /* a line that only reads like an error */
    RANK_MISMATCH, /* wrong output, which an earlier error would explain */
    RANK_MESSAGE,  /* an error in the form that any program may use */
    RANK_RESULT,   /* a test runner names a failed test, and does not say why */
    RANK_ERROR,    /* an error in a known tool's form */
    RANK_SECTION,  /* a test's part of a runner's output; a later line may name the test better */
    RANK_FAILURE,  /* a test framework's report; tests often print errors on purpose */
    RANK_SIGNAL,   /* a crash without a message */
    RANK_ABORT,    /* a crash with a message, such as a failed assertion */
    RANK_OUTCOME,  /* lit's own result, such as a timeout */
    RANK_MACHINE,  /* machine trouble, or a step's timeout */
    RANK_DISK,     /* a full disk, which explains any other failure in the log */
    RANK_CUSTOM,   /* an operator's rule */
} CandidateRank;

typedef struct {
    const LogBlock *block; /* borrowed */
    Cause *cause;
    CandidateRank rank;
    char *key;             /* identifies the fault; by default its location, or else its words */
    gboolean key_suffices; /* the signature leaves out the test or target */
    /* A program seems to have died, but no signal is reported, as in a pipeline under bash. */
    gboolean silent_crash;
    gboolean shows_nothing; /* the log does not say why its test or target failed */
    gboolean scored;        /* the scorer chose its line among those of several commands */
    gsize line;             /* in the log; 0 if it has no line of its own */
    TraceMatch *match;      /* borrowed from the trace, or NULL */
} Candidate;

Candidate *candidate_new(const LogBlock *block, CauseKind kind, CandidateRank rank);
void candidate_free(Candidate *candidate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Candidate, candidate_free)

/* These set or extend the summary, and shorten long paths. Arguments may point into the old one. */
void candidate_set_summary(Candidate *candidate, const char *format, ...) G_GNUC_PRINTF(2, 3);
void candidate_append(Candidate *candidate, const char *separator, const char *text);

/* Sets the file and line. `path` is as the builder printed it. */
void candidate_set_location(Candidate *candidate, const char *path, gint64 line);

/* These add a line to the excerpt, unless that is full. An index outside the block is ignored. */
void candidate_quote_text(Candidate *candidate, const char *text);
void candidate_quote(Candidate *candidate, int index);

/* Quotes at most `count` lines from `from` on, and stops at a blank line or a command. */
void candidate_quote_paragraph(Candidate *candidate, int from, int count);

/* Adds the candidate to its block's trace, if there is one, and returns it. `candidate` and `line`
 * may be NULL. */
Candidate *candidate_trace(Candidate *candidate, const char *rule, const LogLine *line);

/* Leaves the one of higher rank in *best, and frees the other. Either may be NULL. */
void candidate_keep_better(Candidate **best, Candidate *candidate);
