/* Pieces of models that several pages share. Every "href" is relative to the site's root.
 * `entries` holds const SiteEntry *, by time. */
#pragma once

#include "site/groups.h"
#include "site/indexing.h"

/* How many reports a page lists. */
#define PARTS_ROWS 300

/* How many rows a short ranking has. */
#define PARTS_RANKING_ROWS 8

/* "3 Mar 2026" */
char *parts_date(const Site *site, gint64 moment);

/* The month of the calendar that `moment` is in. */
Window parts_month(const Site *site, gint64 moment);

/* "12 failed builds on 3 builders and 9 PRs" */
char *parts_overview(const GPtrArray *entries);
char *parts_digest_overview(const Digest *digest);

/* The values that `key_of` gives, the most frequent first: "a, b and 9 more". */
char *parts_names(const GPtrArray *entries, GroupKey key_of, guint most);

/* Sets "reports", a count for each verdict, "noise" and "noise_percent". */
void parts_put_verdicts(cJSON *object, const GPtrArray *entries);

/* Sets "health", a sentence on what Buildbot said since, and "red". */
void parts_put_health(cJSON *object, const Site *site, const GPtrArray *entries);

/* Sets the variables of links_put_cause from an entry's details. */
void parts_put_cause(cJSON *object, const cJSON *details);

/* Sets "rows" to the newest reports, newest first, and "older" to how many more of `total` there
 * are. `query` is the search for all of them. */
void parts_put_rows(cJSON *model, const Site *site, const GPtrArray *entries, gint64 total,
                    const char *query);

/* The search for this value of a field. */
char *parts_query(const char *field, const char *value);
char *parts_search_href(const char *query);

/* A row of "builders". `entries` are those of one builder. */
cJSON *parts_builder(const Site *site, const char *name, const GPtrArray *entries);

/* Sets "builders" to the first `most` of `groups` (Group *, by builder), and "more_builders". */
void parts_put_builders(cJSON *model, const Site *site, const GPtrArray *groups, guint most);

/* The recurring failures among `entries`, as Group *; those on the most PRs first. */
GPtrArray *parts_rank_flakes(const GPtrArray *entries);

/* A row of "flakes". */
cJSON *parts_flake(const Site *site, const Group *flake);

/* Sets "flakes" to the first few recurring failures, and "has_flakes". */
void parts_put_flakes(cJSON *model, const Site *site, const GPtrArray *entries);

/* Sets `key` to all the index's parts of a kind. `order` (NULL-terminated) names the numbers by
 * which they are sorted, largest first; after that, their keys decide. */
cJSON *parts_put_all(cJSON *model, const char *key, const Site *site, PartKind kind,
                     const char *const *order);
