/* How often a flake fails builds. */
#pragma once

#include "base/json.h"
#include "store/selection.h"

/* Over the week up to the end of a selection's window. */
typedef struct {
    int failed; /* on its watched builders, like the next */
    int builds; /* 0 if it hits none of those */
    int all;    /* the builds that it failed on any builder */
    int before; /* the same in the week before */
} FlakeRate;

FlakeRate flake_rate_of(const Selection *selection, const Incident *flake);

/* Sets "rate" as the JSON has it. */
void flake_rate_put(cJSON *object, const Selection *selection, const Incident *incident);

/* "9 of 61 builds", or without watching "9 builds"; NULL if it failed none in that week. */
char *flake_rate_describe(const FlakeRate *rate);

/* "9 of 61 builds in 7 days (15%), 4 the week before" */
char *flake_rate_describe_fully(const FlakeRate *rate);
