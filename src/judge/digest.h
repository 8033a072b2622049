/* Some of a story's reports, arranged by urgency. It borrows from the story. */
#pragma once

#include "judge/analysis.h"
#include "model/filter.h"

typedef struct {
    const Pull *pull;
    GPtrArray *failures; /* const Failure *, most urgent first */
} DigestPull;

typedef struct {
    const char *name;
    GPtrArray *failures; /* Failure *, with this builder's reports only; most urgent first */
    GPtrArray *reports;  /* const Report *, by time */
    int verdicts[VERDICT_COUNT]; /* how many of the reports have each */
} DigestBuilder;

typedef struct {
    Window window;       /* an open end is closed at the first or last report */
    GPtrArray *failures; /* Failure *, with the chosen reports only; most urgent first */
    GPtrArray *pulls;    /* DigestPull *, likewise */
    GPtrArray *builders; /* DigestBuilder *, most reports first */
    int reports;
    int duplicates;
    int prs;
} Digest;

typedef enum { CHOICE_SKIP, CHOICE_TAKE, CHOICE_TAKE_AS_OWN } Choice;
typedef Choice (*DigestChooser)(const Report *report, const Failure *failure, gpointer data);

Digest *digest_choose(const Analysis *analysis, const Window *window, DigestChooser choose,
                      gpointer data);

/* The story's reports that match `filter`, which may be NULL. */
Digest *digest_filter(const Analysis *analysis, const Filter *filter);

/* A digest of these failures (const Failure *, any story's), whole. */
Digest *digest_of_failures(const GPtrArray *failures, const Window *window);

void digest_free(Digest *digest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Digest, digest_free)
