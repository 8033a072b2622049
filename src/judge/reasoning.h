/* Says why a sighting has its verdict. */
#pragma once

#include "judge/evidence.h"

/* Fills in the findings of a sighting that has been judged, among the `sightings` of its cause. */
void reasoning_add_findings(Evidence *evidence, const GPtrArray *sightings, Sighting *sighting);
