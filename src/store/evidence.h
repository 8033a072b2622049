/* Finds the reports that a digest is about, and the others that show their causes. The functions
 * that return a GArray give serials, as gint64. */
#pragma once

#include "model/evidence.h"
#include "store/store.h"

/* The reports in `window`, unless one of pr, id, url and serials chooses among them. */
typedef struct {
    Window window;
    int pr;
    const char *repository; /* of that PR; NULL for the project's */
    const char *id;         /* a failure's id, present or former */
    const char *url;        /* a build's */
    const GArray *serials;  /* gint64 */
    gint64 before;          /* unless 0, reports from then on are evidence but are not chosen */

    /* For editions: also the reports from `late_since` on whose serial is above `late_after`. */
    gboolean with_late;
    gint64 late_since;
    gint64 late_after;
} ReportQuery;

GArray *evidence_chosen(Store *store, const ReportQuery *query);

/* The batches before `until` that have the PR's commit among their new ones. */
GArray *evidence_batches_with(Store *store, int pr, gint64 until);

/* The reports before `until` that are from `since` on, or whose builder was last seen red. */
GArray *evidence_recent_or_red(Store *store, gint64 since, gint64 until);

/* The reports from `since` to `until` that show a cause. Sets *series_start, as CauseHistory
 * describes it, but follows the series only until it is before `far_enough`. */
GArray *evidence_showing(Store *store, const char *id, gint64 since, gint64 until,
                         gint64 far_enough, gint64 *series_start);

/* The latest moment that the store knows of: a report, a commit, or a reading of a source or of
 * the watched builds. */
gint64 evidence_latest_time(Store *store);

/* The time of the first report or commit that is dated after `now`; 0 if there is none. */
gint64 evidence_next_time(Store *store, gint64 now);
