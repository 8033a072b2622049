/* Finds the sightings of a cause that are a flake. */
#pragma once

#include "judge/evidence.h"

/* Gives VERDICT_RECURRING to those of `sightings` (Sighting *, by time) that are a flake's hits.
 * Only those with the same `flake_end` are evidence for each other. */
void flake_mark_hits(Evidence *evidence, const GPtrArray *sightings);
