/* Follows a PR through the commits on main that revert, reland or fix it. */
#pragma once

#include "model/pull.h"

/* Sets the pull's resolution, and the commits and times that belong to it. */
void resolution_decide(Pull *pull);

/* Whether `later` lands `earlier` again. Both must have been decided. */
gboolean resolution_is_reland_of(const Pull *later, const Pull *earlier);
