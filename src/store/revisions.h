/* Says what has changed since a reader last looked. Each change to what an output can show of a
 * thing gives that thing a revision above all earlier ones. */
#pragma once

#include "store/store.h"

/* The numbers are stored. */
typedef enum {
    REVISED_ALL,      /* everything is judged anew; the name is "" */
    REVISED_INCIDENT, /* its id, which may now be a former one */
    REVISED_CAUSE,
    REVISED_PULL,   /* its pull_name */
    REVISED_AUTHOR, /* the author_key of such a PR, or the name that it had or may have had */
    REVISED_BUILDER,
    REVISED_HOUR, /* of a report, counted from 1970 */
} RevisedKind;

void revisions_add(Store *store, RevisedKind kind, const char *name);

/* Between these two, even across a kill, everything is judged anew and nothing gets a revision. The
 * second adds REVISED_ALL, or does nothing if the first was not called. */
void revisions_begin_all(Store *store);
void revisions_end_all(Store *store);

/* Adds all that the report's rows in the derived tables name. A new hit of a flake so changes its
 * own PR, but not those of the earlier hits. */
void revisions_add_report(Store *store, gint64 serial);

/* The same for all reports that have a mark of this DirtyKind. */
void revisions_add_dirty_reports(Store *store, int kind);

/* Adds what the clock alone has changed between two moments: the incidents that have gone stale or
 * whose claim has lapsed, and all that shows a red builder whose last check has become older than
 * `red_limit`. */
void revisions_add_aged(Store *store, gint64 since, gint64 until, gint64 red_limit);

/* Adds the breakages that may be present at or after the change with this position. Their pages
 * show which builders pass. */
void revisions_add_built(Store *store, gint64 position);

/* 0 if nothing has been judged. */
gint64 revisions_latest(Store *store);

/* Whether everything has been judged anew since the revision `after`. */
gboolean revisions_are_all_newer(Store *store, gint64 after);

/* The names (char *) of the things of a kind whose revision is above `after`. */
GPtrArray *revisions_since(Store *store, RevisedKind kind, gint64 after);
