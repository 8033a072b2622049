/* Finds the reports and stored sightings of one cause that judging it needs. Spans have both their
 * ends, and the functions that return a GArray give serials, as gint64. */
#pragma once

#include "model/cause.h"
#include "store/store.h"

typedef struct {
    gint64 first;
    gint64 last;
} Span;

/* Any report's kind and `generic` for this cause; a generic one if no report shows it. */
Cause history_cause(Store *store, const char *id);

/* The reports in `span`, and all others on their PRs, that show the cause. */
GArray *history_reports(Store *store, const char *id, Span span);

GArray *history_reports_at(Store *store, const char *id, gint64 time);
gboolean history_has_report_at(Store *store, const char *id, gint64 time);

/* The time by which so many reports from `since` on show the cause; or else WINDOW_NO_END. */
gint64 history_time_of_reports(Store *store, const char *id, gint64 since, int reports);

/* The time of the flake's hit by which, going from `from` towards `to`, so many authors were hit
 * on occasions that count; or else `to`. */
gint64 history_time_of_authors(Store *store, const char *id, gint64 from, gint64 to, guint authors);

/* Widens `span` to the whole of each stored sighting, breakage and machine trouble in it. */
Span history_whole_incidents(Store *store, const char *id, Span span);

/* Returns the id of the breakage or machine trouble that holds a report's sighting, and sets *span
 * to its extent; or returns NULL. */
char *history_incident_of(Store *store, const char *id, gint64 serial, Span *span);

/* The time of the earliest commit that is new in a batch in `span`, or else the span's start. */
gint64 history_first_candidate(Store *store, const char *id, Span span);

/* Of the sightings in `outer` but not in `inner`: the notable ones, and each builder's nearest. */
GArray *history_sample(Store *store, const char *id, Span outer, Span inner);

/* A text that changes with the notable sightings in `span`, and with the builders of the others. */
char *history_describe_sample(Store *store, const char *id, Span span);

/* Marks the notable sightings in `outer` but not in `inner` as dirty. */
void history_mark_notable(Store *store, const char *id, Span outer, Span inner);

/* Marks the reports from `since` on that are not in `inner` as dirty. */
void history_mark_since(Store *store, const char *id, gint64 since, Span inner);

/* The reports of the cause's sighting on the PR with this pull_name. */
GArray *history_of_pull(Store *store, const char *id, const char *pull);

/* The longest chain of reports through `time` that follow each other within EVIDENCE_REACH. Its
 * start may be that of reports that retention has deleted. */
Span history_series(Store *store, const char *id, gint64 time);
