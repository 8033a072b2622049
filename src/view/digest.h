/* Some of a selection's reports, arranged by PR, by builder and by incident. Choosing reports never
 * changes an incident: a digest only points to the selection's own. */
#pragma once

#include "model/filter.h"
#include "store/selection.h"

/* The reports that are recurring or machine trouble. */
int digest_noise(const Counts *counts);

typedef struct {
    const Pull *pull;
    GPtrArray *failures; /* const Failure *, most urgent first */
} DigestPull;

typedef struct {
    const char *name;
    GPtrArray *reports; /* const Report *, by time */
    Counts counts;
} DigestBuilder;

typedef struct {
    const Selection *selection;
    Window window;        /* an open end is closed at the first or last report */
    GPtrArray *failures;  /* Failure *, with the chosen reports only; most urgent first */
    GPtrArray *pulls;     /* DigestPull *, likewise */
    GPtrArray *incidents; /* const Incident *, likewise */
    GPtrArray *builders;  /* DigestBuilder *, most reports first */
    int reports;
    int duplicates;
    int prs;
} Digest;

typedef enum {
    CHOICE_SKIP,
    CHOICE_TAKE,
    CHOICE_TAKE_FOR_PULL, /* the reader asks about the report's PR, and not about the fault */
    CHOICE_TAKE_AS_OWN,   /* the same, because the reader follows its author */
} Choice;
typedef Choice (*DigestChooser)(const Report *report, const Failure *failure, gconstpointer data);

/* Chooses among `failures` (const Failure *), which are the selection's or another digest's. */
Digest *digest_choose(const Selection *selection, const GPtrArray *failures, const Window *window,
                      DigestChooser choose, gconstpointer data);

typedef enum {
    SPAN_WINDOW,  /* the reports that were asked for */
    SPAN_EARLIER, /* the reports of breakages from before the window */
    SPAN_OPEN,    /* the reports of open breakages, from any time */
} DigestSpan;

/* The reports of a span that match `filter`, which may be NULL. */
Digest *digest_filter(const Selection *selection, DigestSpan span, const Filter *filter);

/* What `filter` makes of a report. */
Choice digest_match(const Filter *filter, const Report *report, const Failure *failure);

void digest_free(Digest *digest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Digest, digest_free)
