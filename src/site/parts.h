/* Pieces of models that several pages share. Every "href" is relative to the site's root. */
#pragma once

#include "site/page.h"

/* How many reports a page lists. */
#define PARTS_ROWS 100

/* How many rows a short ranking has. */
#define PARTS_RANKING_ROWS 8

/* How many days the figures of a page cover. */
#define PARTS_RECENT_DAYS 30

/* A flake's figures change with each hit, so only its own pages have them. The others say this. */
#define PARTS_FLAKE_REASON "Recurring: the same failure keeps hitting unrelated changes."

#define PARTS_MONTH_PAGE "day/%Y-%m.html"
#define PARTS_NO_PULL_MONTH_PAGE "pr/none-%Y-%m.html"

/* "3 Mar 2026" */
char *parts_date(const Site *site, gint64 moment);

/* The day or month of the calendar that `moment` is in. */
Window parts_day(const Site *site, gint64 moment);
Window parts_month(const Site *site, gint64 moment);

RowScope parts_within(RowScope scope, Window span);

/* The time of the first report in `span`, or 0. */
gint64 parts_first_report(const Site *site, Window span);

/* The `days` days that end with that of the scope's newest report, so that no figure depends on the
 * clock. */
RowScope parts_last_days(const Site *site, RowScope scope, int days);

typedef struct {
    gint64 start;
    Counts counts;
} DayCounts;

/* The days (DayCounts) of the scope that have a report, oldest first. */
GArray *parts_count_days(Site *site, RowScope scope);

/* Sets "reports", a count for each verdict, "noise" and "noise_percent". */
void parts_put_counts(cJSON *object, const Counts *counts);

/* "12 failed builds on 3 builders and 9 PRs" */
char *parts_overview(const Site *site, RowScope scope);

/* Sets "test", "place", "summary", "kind_label" and "history_href". */
void parts_put_cause(cJSON *object, const Cause *cause);

/* The page of the PR with this pull_name; NULL if it names none. */
char *parts_pull_href(const char *name);

/* The build's excerpt. */
char *parts_row_href(const Site *site, const SiteRow *row);

/* The scope's newest reports (SiteRow *): as many as a page lists, and one more. */
GPtrArray *parts_newest(const Site *site, RowScope scope);

/* Sets "rows" to those reports, "older" if there are more, and "older_href" to the search for
 * `query`. Returns the list. */
cJSON *parts_put_rows(cJSON *model, const Site *site, const GPtrArray *rows, const char *query);

/* The search for this value of a field. */
char *parts_query(const char *field, const char *value);
char *parts_search_href(const char *query);

/* Appends a row of a table of builders, and returns it. */
cJSON *parts_append_builder(cJSON *rows, const BuilderCounts *builder);

/* Sets "flakes" to the first `most` of `flakes` (FlakeRank *), and "has_flakes". */
void parts_put_flakes(cJSON *model, const Site *site, const GPtrArray *flakes, guint most);
