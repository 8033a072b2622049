/* Groups the reports of a cause into sightings, and compares those. */
#pragma once

#include "judge/evidence.h"

Sighting *sighting_new(const Pull *pull, const Report *report, const Cause *cause);

/* Adds a report that shows its cause. */
void sighting_add(Sighting *sighting, const Report *report);

/* The change that was built: the report's PR, or a reland of it. */
const Pull *sighting_pull_of(Evidence *evidence, const Report *report);

/* Returns Sighting *, by time, which the caller must free. It leaves out the batches. */
GPtrArray *sighting_list(Evidence *evidence, const char *id, const GPtrArray *reports);

/* Fills in what the other `sightings` (Sighting *, by time) of its cause say about each. */
void sighting_compare_all(const GPtrArray *sightings);

/* TRUE if the failure is new on its builders. The reporter and watching tell only of such builds,
 * but blame mail tells of others too. */
gboolean sighting_is_new_failure(const Sighting *sighting);

/* Whether one of `reports` (const Report *) is from one of the sighting's builders. */
gboolean sighting_shares_builder(const Sighting *sighting, const GPtrArray *reports);

/* Whether the PR is known to have been merged after `moment`, and so was not in any build that had
 * ended by then. */
gboolean sighting_merged_after(const Sighting *sighting, gint64 moment);
