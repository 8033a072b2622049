/* Joins the reports of one `infra` cause into machine trouble. */
#pragma once

#include "judge/evidence.h"

/* Whether the PR is to blame although the cause is of kind `infra`. */
gboolean machine_is_pulls_doing(const Sighting *sighting);

/* `sightings` holds Sighting * of one report each, by time. Returns finished Incident *. */
GPtrArray *machine_join(const GPtrArray *sightings);
