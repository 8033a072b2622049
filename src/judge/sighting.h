/* Groups the reports of a cause into sightings, and compares those. */
#pragma once

#include "judge/evidence.h"

/* A failure on so many workers at once is no flake, unless the flake is usually as wide. */
#define SIGHTING_WIDE 3

/* Nor is one that so many further builds of a builder repeat. */
#define SIGHTING_LASTING 2

Sighting *sighting_new(const Pull *pull, const Report *report, const Cause *cause);

/* Adds a report that shows its cause. */
void sighting_add(Sighting *sighting, const Report *report);

/* The change that a report is about. That is its PR, unless the build was of a reland, or also had
 * a commit that starts no build and changes the failing file. */
const Pull *sighting_pull_of(Evidence *evidence, const Report *report, const Cause *cause);

/* Returns Sighting *, by time, which the caller must free. It leaves out the batches. */
GPtrArray *sighting_list(Evidence *evidence, const char *id, const GPtrArray *reports);

/* Fills in what the other `sightings` (Sighting *, by time) of its cause say about each. */
void sighting_compare_all(const GPtrArray *sightings);

/* TRUE if the failure is new on its builders. The reporter and watching tell only of such builds,
 * but blame mail tells of others too. */
gboolean sighting_is_new_failure(const Sighting *sighting);

/* Whether one of `reports` (const Report *) is from one of the sighting's builders. */
gboolean sighting_shares_builder(const Sighting *sighting, const GPtrArray *reports);

/* Its PR, apart from what a note names. That one was built, and the named one may be much older. */
const Pull *sighting_built_pull(const Sighting *sighting);

/* Whether the PR is known to have been merged after `moment`, and so was not in any build that had
 * ended by then. */
gboolean sighting_merged_after(const Sighting *sighting, gint64 moment);

/* When its PR was merged, or a guess from its first report. */
gint64 sighting_merge_time(const Sighting *sighting);

/* Whether both merges were seen, and that of `a` came first. */
gboolean sighting_merged_before(const Sighting *a, const Sighting *b);

gboolean sighting_is_wide(const Sighting *sighting);

/* Whether each builder passed its next build, before any revert of the PR. */
gboolean sighting_passed_at_once(const Sighting *sighting);

/* The PR of an earlier one of `sightings` that its PR relands and that did not pass at once, or
 * NULL. */
const Pull *sighting_first_try(const Sighting *sighting, const GPtrArray *sightings);

/* Whether its builds have several commits that may each have caused it. */
gboolean sighting_has_rivals(const Sighting *sighting);

/* TRUE if it is watched, is not lasting, and all of its builders but one have
 * had short failures of its cause before. `sightings` are those of the cause. */
gboolean sighting_may_be_chance(const Sighting *sighting, const GPtrArray *sightings);
