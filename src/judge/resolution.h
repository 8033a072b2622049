/* Follows a PR through the commits on main that revert, reland or fix it. */
#pragma once

#include "model/pull.h"

/* Reads the pull's related commits. */
PullOutcome resolution_decide(const Pull *pull);

/* Whether one of `others` (const Commit *) reverts `commit`. */
gboolean resolution_is_reverted(const Commit *commit, const GPtrArray *others);

/* Whether the commit names the PR or its merge, other than in passing. */
gboolean resolution_refers_to(const Commit *commit, const Pull *pull);

/* Whether `later` lands `earlier` again. Both must have their outcomes. */
gboolean resolution_is_reland_of(const Pull *later, const Pull *earlier);
