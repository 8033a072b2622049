/* A log of what changed in the store since the site was last written. Triggers fill it, and they
 * exist only while `run` keeps a site.
 *
 * A change is logged under each key by which view/load.c can read the changed row. */
#pragma once

#include "store/store.h"

/* The keys, apart from those of commit_keys, commit_file_key and commit_build_key. */
#define SITE_KEY_REPORT "report "          /* and its serial */
#define SITE_KEY_REPORT_ON_PR "report on " /* and the number of its PR */
#define SITE_KEY_CAUSE "cause "            /* and its id; logged with the report's time */
#define SITE_KEY_TITLE "title "            /* and a commit's whole title */
#define SITE_KEY_PERSON "person "   /* and a name or address in lower case, whose logins changed */
#define SITE_KEY_BUILDER "builder " /* and its name, if its state changed */

/* These are logged with the time of a report or commit that came, went or changed. */
#define SITE_KEY_ANY_REPORT "a report"
#define SITE_KEY_NO_PR "a report with no PR"
#define SITE_KEY_ANY_COMMIT "a commit"

/* Both empty the log. */
void site_changes_start(Store *store);
void site_changes_stop(Store *store);

gboolean site_changes_are_logged(Store *store);

/* `time` is 0 for a key that has none. */
typedef void (*SiteChangeVisitor)(const char *key, gint64 time, gpointer data);

/* Returns the position of the log's end, which is 0 if it is empty. */
gint64 site_changes_read(Store *store, SiteChangeVisitor visit, gpointer data);

/* Deletes the log up to that position. */
void site_changes_forget(Store *store, gint64 position);
