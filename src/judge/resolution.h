/* Follows a PR through the commits on main that revert, reland or fix it. */
#pragma once

#include "model/pull.h"

/* Reads the pull's related commits. */
PullOutcome resolution_decide(const Pull *pull);

/* Whether `later` lands `earlier` again. Both must have their outcomes. */
gboolean resolution_is_reland_of(const Pull *later, const Pull *earlier);
