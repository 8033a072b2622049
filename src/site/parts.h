/* Pieces of models that several pages share. Every "href" is relative to the site's root.
 * `entries` holds const Entry *, by time. */
#pragma once

#include "site/page.h"

/* The page that holds the report, at the failure's anchor or at the report's own. */
char *parts_failure_href(const Site *site, const Report *report);
char *parts_report_href(const Site *site, const Report *report);

/* The page of a cause's history; NULL if it has none. */
char *parts_history_href(const Site *site, const Cause *cause);

/* "#300412", or "no PR" */
char *parts_label(const Report *report);

/* "3 Mar 2026" */
char *parts_date(const Site *site, gint64 moment);

/* "12 failed builds on 3 builders and 9 PRs" */
char *parts_overview(const GPtrArray *entries);

/* How many different values `key_of` gives. */
guint parts_count(const GPtrArray *entries, GroupKey key_of);

/* Those values, the most frequent first: "a, b and 9 more". */
char *parts_names(const GPtrArray *entries, GroupKey key_of, guint most);

/* Appends {label, href, first} to a list. Takes both strings. */
cJSON *parts_append_link(cJSON *links, char *label, char *href);

/* Sets "reports" and a count for each verdict. */
void parts_put_verdicts(cJSON *object, const GPtrArray *entries);

/* Sets "health", a sentence on what Buildbot said since, and "red". */
void parts_put_health(cJSON *object, const Site *site, const GPtrArray *entries);

/* Sets "test", "place", "summary", "kind_label" and "history_href". */
void parts_put_cause(cJSON *object, const Site *site, const Cause *cause);

/* Sets "rows" to the newest reports, newest first, and "older" to how many more there are. */
void parts_put_rows(cJSON *model, const Site *site, const GPtrArray *entries);

/* Sets "builders": at most `most`, those with the most recurring and machine failures first; and
 * "more_builders". */
void parts_put_builders(cJSON *model, const Site *site, const GPtrArray *entries, guint most);

/* Sets "flakes": at most `most` recurring failures, those on the most PRs first. */
void parts_put_flakes(cJSON *model, const Site *site, const GPtrArray *entries, guint most);
