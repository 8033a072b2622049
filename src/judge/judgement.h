/* Judges the reports of one cause. */
#pragma once

#include "judge/evidence.h"

/* Raise this with any change to what is judged or how that is stored: all is judged again. */
#define JUDGE_VERSION 4

typedef struct {
    GPtrArray *sightings; /* Sighting *, by time; a flake's hits have no incident */
    GPtrArray *incidents; /* Incident *: the breakages and machine trouble */
} Judgement;

/* `reports` (const Report *, by time) show the cause with this id, in any position, and
 * `flake_ends` (FlakeEnd, by time) are its own. The result has no findings yet, and borrows from
 * them and from the evidence. */
Judgement judgement_of(Evidence *evidence, const char *id, const GPtrArray *reports,
                       const GArray *flake_ends);
void judgement_clear(Judgement *judgement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Judgement, judgement_clear)
