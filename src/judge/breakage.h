/* Joins the sightings of one cause into breakages, and finds the culprit of each. */
#pragma once

#include "judge/evidence.h"

typedef enum {
    JOIN_BREAKAGES,
    JOIN_OCCASIONS, /* a builder that passed and then failed again starts a new incident */
} JoinMode;

/* `sightings` holds Sighting *, by time. Returns Incident *, which are judged but not finished. */
GPtrArray *breakage_join(Evidence *evidence, const GPtrArray *sightings, JoinMode mode);

/* Whether its evidence outweighs any history of flaking. */
gboolean breakage_is_certain(const Incident *incident);

/* Sets its id, and gives each sighting its incident and verdict. */
void breakage_finish(Evidence *evidence, const GPtrArray *sightings, Incident *incident);
