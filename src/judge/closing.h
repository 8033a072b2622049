/* Finds the commit on main that ends a breakage. */
#pragma once

#include "judge/evidence.h"

typedef struct {
    const Commit *commit; /* NULL if there is none */
    IncidentState state;
} Closing;

/* Returns the first commit that says it closes `incident`, if `suspect` is taken for its culprit.
 */
Closing closing_find(Evidence *evidence, const Incident *incident, const Sighting *suspect);

/* Closes a breakage that no commit says it closes, if one probably does. Call it last: a guess must
 * be no evidence for a culprit, a verdict or a flake. */
void closing_guess(Evidence *evidence, Incident *incident);

/* The state that a fix or a guess would give if it had been enough by itself: STATE_FIXED,
 * STATE_PROBABLY_FIXED, or else STATE_OPEN. `others` (const Commit *) has any revert of it. */
IncidentState closing_as_part(Evidence *evidence, const Incident *incident, const Commit *commit,
                              const GPtrArray *others);

/* Whether the commit changes only tests, and speaks of switching one off. */
gboolean closing_disables_test(const Commit *commit, const Cause *cause);

/* Whether watching saw the failure in a build that contains `commit`. */
gboolean closing_was_built(const Incident *incident, const Commit *commit);

/* Whether `commit` changes the failing file or a suspect's, or refers to a suspect. That closes
 * nothing, but it explains a pass. */
gboolean closing_may_be_fix(const Commit *commit, const Sighting *sighting);
