/* Pieces of models that several pages share. Every "href" is relative to the site's root.
 * `entries` holds const Entry *, by time. */
#pragma once

#include "site/page.h"

/* "3 Mar 2026" */
char *parts_date(const Site *site, gint64 moment);

/* "12 failed builds on 3 builders and 9 PRs" */
char *parts_overview(const GPtrArray *entries);

/* How many different values `key_of` gives. */
guint parts_count(const GPtrArray *entries, GroupKey key_of);

/* Those values, the most frequent first: "a, b and 9 more". */
char *parts_names(const GPtrArray *entries, GroupKey key_of, guint most);

/* Sets "reports", a count for each verdict, and "noise_percent". */
void parts_put_verdicts(cJSON *object, const GPtrArray *entries);

/* Sets "health", a sentence on what Buildbot said since, and "red". */
void parts_put_health(cJSON *object, const Site *site, const GPtrArray *entries);

/* Sets "rows" to the newest reports, newest first, and "older" to how many more there are. */
void parts_put_rows(cJSON *model, const Site *site, const GPtrArray *entries);

/* Sets "builders": at most `most`, those with the most recurring and machine failures first; and
 * "more_builders". */
void parts_put_builders(cJSON *model, const Site *site, const GPtrArray *entries, guint most);

/* Sets "flakes": at most `most` recurring failures, those on the most PRs first. */
void parts_put_flakes(cJSON *model, const Site *site, const GPtrArray *entries, guint most);
