/* One suspect, as the rows of weigh.c and veto.c see it. */
#pragma once

#include "judge/evidence.h"

/* A row that needs a field does not apply while that field is NULL. */
typedef struct {
    Evidence *evidence;
    const Sighting *suspect;    /* its `pull` is the change in question */
    const GPtrArray *sightings; /* const Sighting *: the others of its cause; may be NULL */
    const Incident *incident;   /* the one that it is in; may be NULL */
} Trial;

/* Returns whether a row applies. It may set the `count` and `text` of `finding`, which then owns
 * that text. */
typedef gboolean Test(const Trial *trial, Finding *finding);

/* Runs `test`. If that applies and `findings` is not NULL, adds what it found as a detail. */
gboolean trial_test(const Trial *trial, Test *test, FindingType type, GPtrArray *findings);

/* Returns the reports (const Report *) that point at the suspect: its own, and blame mail. If the
 * failure was never seen before, the next day's builds of later commits count too. */
GPtrArray *trial_witnesses(const Trial *trial);
