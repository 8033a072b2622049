/* Finds the reports that an output is about. The functions that return a GArray give serials, as
 * gint64. */
#pragma once

#include "model/filter.h"
#include "model/window.h"
#include "store/store.h"

/* By time. */
GArray *queries_in_window(Store *store, const Window *window);

/* The same, less some that `filter` (which may be NULL) cannot match. */
GArray *queries_for_filter(Store *store, const Window *window, const Filter *filter);

/* The reports in `span` whose serial is above `after`. */
GArray *queries_stored_after(Store *store, gint64 after, const Window *span);

/* Those that are filed under the PR with this pull_name. */
GArray *queries_of_pull(Store *store, const char *name);

/* The next two put the reports of each PR together, the PRs by their first. */

/* Those that show the cause with this id, or whose main cause once had it. */
GArray *queries_of_cause(Store *store, const char *id);
GArray *queries_of_incident(Store *store, const char *id);

GArray *queries_of_build(Store *store, const char *url);

/* Those of the breakages that are open at `as_of`, or red. */
GArray *queries_open_or_red(Store *store, gint64 as_of);

/* Those of the breakages that a commit has closed, with this PR of the project as their culprit. */
GArray *queries_closed_of(Store *store, int pr);

/* Those of the breakages that had begun at `time` and were not closed by then, and have a report
 * in `span`. */
GArray *queries_unclosed_at(Store *store, gint64 time, const Window *span);

/* Whether two reports are filed under one PR. */
gboolean queries_share_pull(Store *store, gint64 first, gint64 second);

/* The time of the first report from `since` on; WINDOW_NO_END if there is none. */
gint64 queries_next_time(Store *store, gint64 since);

/* When a source or the watched builds were last read; 0 if they never were. */
gint64 queries_last_read(Store *store);

/* The latest moment that the store knows of: that, a report, a commit or a note. */
gint64 queries_latest_time(Store *store);
