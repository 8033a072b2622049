/* Finds the commits that end a flake, and on which side of them each sighting was built. */
#pragma once

#include "judge/evidence.h"

/* Returns what one report says of `commits` (const Commit *), as FlakeEnd. STATE_OPEN says that a
 * commit is about something else. Of all that the cause's reports say of a commit, the first state
 * in the order of IncidentState holds. It reads no other PR's reports, and no verdict. */
GArray *flake_end_votes(Evidence *evidence, const Report *report, const Cause *cause,
                        const GPtrArray *commits);

/* Sets `flake_end` of each Sighting. `ends` holds FlakeEnd, by time. */
void flake_end_place(const GArray *ends, const GPtrArray *sightings);
