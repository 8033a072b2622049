/* The queries that only exports need. The functions that return a GArray give serials, as gint64.
 */
#pragma once

#include "model/filter.h"
#include "model/window.h"
#include "store/store.h"

/* Shrinks SQLite's cache. An export reads more than any cache holds, so a large one only takes
 * memory. */
void exports_limit_cache(Store *store);

/* The reports in `span`, less some that `filter` (which may be NULL) cannot match. */
GArray *exports_candidates(Store *store, const Window *span, const Filter *filter);

/* The reports in `span` whose mail names no PR. */
GArray *exports_without_pull(Store *store, const Window *span);

/* Whether there is a report on this PR of the project. */
gboolean exports_has_pull(Store *store, int number);

/* A report before `until` that shows this cause too, and is not on the same PR; 0 if there is
 * none. */
gint64 exports_other_report(Store *store, const Report *report, const char *id, gint64 until);

/* A number that changes when a better copy replaces the report's mail, or its log if it has no
 * mail. It reads neither. */
gint64 exports_mail_version(Store *store, gint64 serial);

/* The ids (char *) that a report's main cause had under earlier rules. */
GPtrArray *exports_former_ids(Store *store, gint64 serial);

/* The time of the first report from `since` on; WINDOW_NO_END if there is none. */
gint64 exports_next_time(Store *store, gint64 since);

/* When a source or the watched builds were last read; 0 if they never were. */
gint64 exports_last_read(Store *store);
