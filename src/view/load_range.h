/* Adds what watching knows to the evidence: the commits in a build, and their ranking. */
#pragma once

#include "judge/analysis.h"
#include "store/context.h"
#include "view/suspects.h"

/* Fills in the commits of a batch, and the PRs whose comments link it. */
void load_range(const Context *context, Evidence *evidence, Report *report);

/* Adds what `sighting` lacks: the PR of the commit that is singled out, and if `with_ranking`, its
 * ranking and the PRs at the top of that. Returns whether anything was added. */
gboolean load_range_suspects(const Context *context, Evidence *evidence, SuspectScorer *scorer,
                             const Sighting *sighting, gboolean with_ranking);
