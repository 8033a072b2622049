/* Follows a PR through the commits on main that revert, reland or fix it. */
#pragma once

#include "model/pull.h"
#include "model/report.h"

/* Reads the pull's related commits. */
PullOutcome resolution_decide(const Pull *pull);

/* Whether one of `others` (const Commit *) reverts `commit`. */
gboolean resolution_is_reverted(const Commit *commit, const GPtrArray *others);

/* Whether the commit names the PR or its merge, other than in passing. */
gboolean resolution_refers_to(const Commit *commit, const Pull *pull);

gboolean resolution_refers_to_commit(const Commit *commit, const Commit *other);

/* The reporter posts a failure on the first PR in the commit's title, which for a reland is the
 * first try. Returns the reland that a report on `pull` is about, or NULL. `on_pull` has all the
 * reports (const Report *) on that PR. */
const Commit *resolution_reland_built(const Pull *pull, const Report *report,
                                      const GPtrArray *on_pull);

/* Whether `later` lands `earlier` again. Both must have their outcomes. */
gboolean resolution_is_reland_of(const Pull *later, const Pull *earlier);
