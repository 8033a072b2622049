/* Finds the sightings of a cause that are a flake. */
#pragma once

#include "judge/incident.h"

/* Returns the flakes, as finished Incident *. `sightings` are those of `history`, and `identities`
 * is from identity_table. */
GPtrArray *flake_find(const Evidence *evidence, const CauseHistory *history,
                      const GPtrArray *sightings, GHashTable *identities);
