/* The failed builds that a page of the site lists and counts. Each query reads only its span of
 * time, so that its cost does not grow with the store. */
#pragma once

#include "store/selection.h"

/* Limits all queries of site_rows.h and site_pages.h to these reports (gint64), or with NULL
 * lifts the limit. Call it before any of them. It sorts and borrows `serials`. */
void site_rows_limit(Store *store, GArray *serials);

typedef enum {
    ROWS_ALL,
    ROWS_NO_PULL, /* the builds whose mail names no PR, wherever they are filed */
    ROWS_OF_BUILDER,
    ROWS_OF_AUTHOR, /* with the batches in which the author is a suspect */
    ROWS_OF_CAUSE,
    ROWS_OF_FLAKE, /* of a cause, but only where it is a flake */
} RowsKind;

typedef struct {
    RowsKind kind;
    const char *name; /* of the builder, author or cause */
    gint64 since, until;
} RowScope;

#define ROW_SCOPE(kind, name) ((RowScope){kind, name, WINDOW_NO_START, WINDOW_NO_END})
#define ALL_ROWS ROW_SCOPE(ROWS_ALL, NULL)

/* A build that shows the breakages of several PRs has a row for each, but is counted once. */
typedef struct {
    gint64 serial, time, number;
    char *builder, *url;
    char *pull;                    /* the pull_name of its PR or direct push */
    char *title, *pr_url, *author; /* may be NULL */
    Cause *cause;                  /* only what names it */
    gboolean is_further;           /* it is not the build's first row */
    Verdict verdict;
    char *incident;
    IncidentState state; /* of the incident, at `as_of` */
} SiteRow;

/* The newest `most` rows (SiteRow *) whose verdict is `from` or a later one, newest first. */
GPtrArray *site_rows_newest(Store *store, RowScope scope, Verdict from, guint most, gint64 as_of);

/* These three give 0 if there is no row. */
gint64 site_rows_first_time(Store *store, RowScope scope);
gint64 site_rows_last_time(Store *store, RowScope scope);
gint64 site_rows_last_report(Store *store, RowScope scope);

Counts site_rows_count(Store *store, RowScope scope);

typedef struct {
    int reports, builders, prs;
} RowTotals;

RowTotals site_rows_totals(Store *store, RowScope scope);
int site_rows_count_authors(Store *store, RowScope scope);

/* The times (gint64) of all of an author's rows, newest first. No index has those rows in order, so
 * use this to narrow the scope. */
GArray *site_rows_times_of_author(Store *store, const char *author);

/* The names (char *) of the workers, the most frequent first. */
GPtrArray *site_rows_workers(Store *store, RowScope scope);

typedef struct {
    char *name;
    Counts counts;
} BuilderCounts;

/* BuilderCounts *, the most builds first. */
GPtrArray *site_rows_by_builder(Store *store, RowScope scope);

typedef struct {
    char *id;
    Verdict verdict; /* the most urgent among the rows */
} ListedIncident;

/* The breakages (ListedIncident *) that decide the rows. */
GPtrArray *site_rows_breakages(Store *store, RowScope scope);

/* Those that are open at `as_of`, or red. With an `author`, only those that decide a row of that
 * author. */
GPtrArray *site_rows_open_breakages(Store *store, const char *author, gint64 as_of);

/* The serials (gint64) of the builds in `span` that are filed under no PR. */
GArray *site_rows_without_pull(Store *store, const Window *span);

/* Whether `span` has a build that is filed so, or may have been before its PR was known. */
gboolean site_rows_ever_without_pull(Store *store, const Window *span);

/* The present times (gint64) of the reports that were once shown in `span`, and have left it. */
GArray *site_rows_moved_from(Store *store, const Window *span);

/* The serials of the builds that are filed under the PR with this pull_name. */
GArray *site_rows_of_pull(Store *store, const char *name);

/* The breakages (ListedIncident *) that have the PR as a suspect, but decide none of its own
 * failures. */
GPtrArray *site_rows_suspecting(Store *store, const char *name);
