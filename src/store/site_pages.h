/* Says which pages the site has, and reads what they show besides failed builds. site_rows_limit
 * applies here too. */
#pragma once

#include "store/revisions.h"
#include "store/site_rows.h"

/* The names (char *) of all things of a kind, as revisions_since gives those that have changed.
 * `is_whole` adds the PRs, authors and builders that have no failed build. */
GPtrArray *site_pages_names(Store *store, RevisedKind kind, gboolean is_whole);

/* The authors (char *) who have this key; or if none has, those who have it as their name. */
GPtrArray *site_pages_authors_called(Store *store, const char *key);

/* The pull_name of the author's newest PR or push. */
char *site_pages_last_pull_of(Store *store, const char *author);

/* The present main causes (Cause *) of the reports that had this id under earlier rules. */
GPtrArray *site_pages_renamed_causes(Store *store, const char *former_id);

typedef struct {
    char *id;
    Verdict verdict;
    IncidentState state;
    gint64 first;
    char *culprit; /* a pull_name; may be NULL */
    int builders;
} PastIncident;

/* The newest `most` incidents (PastIncident *) of a cause, newest first. */
GPtrArray *site_pages_incidents_of(Store *store, const char *cause, guint most, gint64 as_of);

/* The time from which the figures of the cause's newest flake count; 0 if it has no flake. */
gint64 site_pages_flake_since(Store *store, const char *cause);

typedef struct {
    Cause *cause;
    gint64 last;
    int prs, reports;
    GPtrArray *builders; /* char * */
    IncidentState ended; /* STATE_OPEN unless a commit ended it; a builder's list does not say */
} FlakeRank;

/* The `most` flakes (FlakeRank *) that were seen last, with the figures of their incidents. Those
 * seen since `recent` come first, and then those with the most PRs. */
GPtrArray *site_pages_flakes(Store *store, gint64 recent, guint most);

/* The flakes of a builder since a moment, with that builder's figures; the most PRs first. */
GPtrArray *site_pages_flakes_of(Store *store, const char *builder, gint64 since);

/* Deletes the index that earlier releases kept beside the store. */
void site_pages_remove_old_index(const Store *store);
