/* Ranks the stored commits of a range for `explain --commits`. */
#pragma once

#include "incidents/scorer.h"

#include <cJSON.h>

/* Reads "GOOD..BAD", and returns the commits (Commit *) after GOOD up to BAD, oldest first. Fails
 * with ERROR_USAGE, or ERROR_NO_INPUT if the store lacks one of the two. */
GPtrArray *explain_commits_read(Store *store, const char *range, GError **error);

/* The `most` of those that are most related to `cause`, as a JSON array. */
cJSON *explain_commits_rank(Store *store, SuspectScorer *scorer, const GPtrArray *commits,
                            const Cause *cause, guint most);
