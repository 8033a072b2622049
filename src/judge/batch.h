/* Finds the commit behind a failure in builds of several commits. docs/verdicts.md gives the
 * rules. */
#pragma once

#include "judge/sighting.h"

/* Adds the history's batches to `sightings` (Sighting *), which holds those of its other reports.
 * A batch joins a sighting if one commit can explain both. Then a commit is singled out where plain
 * evidence allows it. */
void batch_add_sightings(const Evidence *evidence, const CauseHistory *history,
                         GPtrArray *sightings);

/* Whether the evidence lacks the ranking of the sighting's candidates, and that would matter. */
gboolean batch_needs_ranking(const Evidence *evidence, const Sighting *sighting);

/* Singles out a commit that stands well ahead, or else names suspects. Chance can put a commit
 * ahead, so call this only for a sighting that is no flake. */
void batch_use_ranking(const Evidence *evidence, Sighting *sighting);
