/* Puts the evidence for a verdict into words. Results are newly allocated. */
#pragma once

#include "judge/failure.h"

/* Dates are in `zone`. */
char *reason_of_failure(const Failure *failure, GTimeZone *zone);
char *reason_of_sighting(const Sighting *sighting, GTimeZone *zone);
