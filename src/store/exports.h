/* The queries that only exports need. */
#pragma once

#include "store/store.h"

/* Returns the mark from exports_set_mark, or NULL if anything that the site shows has changed
 * since. */
char *exports_mark(Store *store);

/* Sets a mark that was never used before, and returns it. */
char *exports_set_mark(Store *store);

/* A number that changes when, as time passes, a report becomes older than `report_age` or a red
 * answer from Buildbot older than `answer_age`. */
gint64 exports_aged(Store *store, gint64 as_of, gint64 report_age, gint64 answer_age);

/* A number that changes when a better copy replaces the report's mail. It reads no mail. */
gint64 exports_mail_version(Store *store, gint64 serial);

/* A report's serial to a list of the ids (char *) that its main cause had under earlier rules. */
GHashTable *exports_former_ids(Store *store);

/* The time of the first report from `since` on; WINDOW_NO_END if there is none. */
gint64 exports_next_time(Store *store, gint64 since);
