/* Finds the commit on main that ends a breakage. */
#pragma once

#include "judge/incident.h"

typedef struct {
    const Commit *commit; /* NULL if there is none */
    IncidentState state;
} Closing;

/* Returns the first commit that closes `incident` if `suspect` is taken for its culprit. */
Closing closing_find(const Evidence *evidence, const Incident *incident, const Sighting *suspect);
