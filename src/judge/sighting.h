/* Groups the reports of a cause into sightings, and compares those. */
#pragma once

#include "judge/evidence.h"

/* A failure on so many workers at once is no flake, unless the flake is usually as wide. */
#define SIGHTING_WIDE 3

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

/* When its PR was merged, or a guess from its first report. */
gint64 sighting_merge_time(const Sighting *sighting);

/* Whether both merges were seen, and that of `a` came first. */
gboolean sighting_merged_before(const Sighting *a, const Sighting *b);

gboolean sighting_is_wide(const Sighting *sighting);

/* The PR of an earlier one of `sightings` that its PR relands, or NULL. */
const Pull *sighting_first_try(const Sighting *sighting, const GPtrArray *sightings);

/* Whether its builds have several commits that may each have caused it. */
gboolean sighting_has_rivals(const Sighting *sighting);
