/* Keeps the flakes of one cause, and the commits that end them. A flake is the hits of one
 * history_series that were built between the same two ends. `ends` holds FlakeEnd, by time. */
#pragma once

#include "incidents/records.h"
#include "judge/evidence.h"
#include "store/history.h"

/* Stores anew what the cause's reports at `time` say of commits. */
void flake_update_votes(Records *records, Evidence *evidence, const char *cause, gint64 time);

/* The time of the first end in which the two differ, or WINDOW_NO_END. */
gint64 flake_first_difference(const GArray *ends, const GArray *others);

/* Hits from both sides of an end are mixed for FLAKE_END_LAG after it. Returns the first time from
 * `time` on, in `direction` (1 or -1), at which they are not. */
gint64 flake_skip_mixed_hits(const GArray *ends, gint64 time, gint64 direction);

/* `flake_end` is as in Sighting. */
char *flake_id(const char *cause, Span series, gint64 flake_end);

/* Writes the flakes of each series that has a stored hit in `span`. */
void flake_put_all(Store *store, const char *cause, const GArray *ends, Span span);
