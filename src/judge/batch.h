/* Finds the commit behind a failure in builds of several commits. docs/verdicts.md gives the
 * rules. */
#pragma once

#include "judge/evidence.h"

/* Adds the batches among `reports` to `sightings` (Sighting *), which holds those of the others.
 * A batch joins a sighting if one commit can explain both. Then a commit is singled out where plain
 * evidence allows it. */
void batch_add_sightings(Evidence *evidence, const char *id, const GPtrArray *reports,
                         GPtrArray *sightings);

/* Singles out a commit that stands well ahead, or else names suspects. Chance can put a commit
 * ahead, so call this only for a sighting that is no flake. */
void batch_use_ranking(Evidence *evidence, Sighting *sighting);
