/* Stored reports and their causes. */
#pragma once

#include "model/report.h"
#include "store/store.h"

/* With its causes, people, duplicates and episodes; NULL if there is none. A blamed person
 * has the login that PR mail links to the address or name. */
Report *reports_get(Store *store, gint64 serial);

/* Adds only the people to a report that has its serial. */
void reports_read_people(Store *store, Report *report);

/* The login that PR mail links to this person, or NULL if there is none or several. A name links
 * only where one of the two has no address. */
char *reports_find_login(Store *store, const Person *person);

/* The serials (gint64) of the reports on a PR. `repository` is NULL for the project's own. */
GArray *reports_on_pull(Store *store, const char *repository, int number);

/* The serials of the reports from `since` to `until` in which the test of `cause` crashed with
 * another cause. */
GArray *reports_of_other_crashes(Store *store, const Cause *cause, gint64 since, gint64 until);

/* The next serial after `serial`; 0 at the end. */
gint64 reports_next(Store *store, gint64 serial);

/* Replaces a report's causes, whose ids must be assigned. The main cause's old id is remembered.
 * `log_url` is the full log that they come from, or NULL for the excerpt. */
void reports_set_causes(Store *store, gint64 serial, const GPtrArray *causes, const char *log_url);

/* Records the commit that a watched build was of. `projects` may be NULL. */
void reports_set_position(Store *store, gint64 serial, gint64 position, const char *projects);

/* Returns whether it differs from the stored one. `step`, which may be NULL, is the failed one. */
gboolean reports_put_full_log(Store *store, gint64 serial, const char *url, GBytes *log,
                              gboolean is_cut, const char *step);
gboolean reports_has_full_log(Store *store, gint64 serial);

/* The part of the full log that was kept, and its URL; NULL if there is none. */
GBytes *reports_full_log(Store *store, gint64 serial, char **url);

typedef struct {
    gint64 reports;
    gint64 first_time; /* 0 if there are none */
    gint64 last_time;
    gint64 commits;
    gint64 duplicates; /* the mails that told of a report again */
} ReportCounts;

/* Reads every row, so not for `run`. */
ReportCounts reports_count(Store *store);
