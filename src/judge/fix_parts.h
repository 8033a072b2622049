/* Finds all the commits that a breakage's fix was made in. */
#pragma once

#include "judge/evidence.h"

/* Fills the `parts` of a breakage whose state is final. */
void fix_parts_add(Evidence *evidence, Incident *incident);
