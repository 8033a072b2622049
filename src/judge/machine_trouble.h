/* Joins the reports of one `infra` cause into machine trouble. */
#pragma once

#include "judge/evidence.h"

/* Gives VERDICT_MACHINE to those of `sightings` (Sighting *, by time) whose cause is of kind
 * `infra`, unless a change may be to blame for it. */
void machine_mark_trouble(const GPtrArray *sightings);

/* `sightings` holds Sighting * of one report each, by time. Returns finished Incident *. */
GPtrArray *machine_join(const GPtrArray *sightings);
