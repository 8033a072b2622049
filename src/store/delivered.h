/* Records the reports that each recipient has been sent, and the PRs that were mailed as unresolved
 * and are watched for a revert or fix. */
#pragma once

#include "base/moment.h"
#include "model/commit.h"
#include "model/recipient.h"
#include "store/store.h"

/* A report that arrives more than this long before a recipient's last cut-off is counted, not
 * listed, unless a source was down. */
#define DELIVERED_LATE_LIMIT WEEK

/* How far back a recipient's next edition can go. */
typedef struct {
    gint64 late_limit;    /* a new report from before this is only counted */
    gint64 carried_since; /* from then on, delivered_reports is complete */
} DeliveredLimits;

DeliveredLimits delivered_limits(Store *store, gint64 recipient);

/* Whether the recipient has a rule and is not suspended. */
gboolean delivered_is_active(Store *store, gint64 recipient);

/* A set of report serials, as GSIZE_TO_POINTER. */
GHashTable *delivered_reports(Store *store, gint64 recipient);
void delivered_add_report(Store *store, gint64 recipient, const Report *report);

/* Whether an edition has told the recipient of this revert. */
gboolean delivered_has_revert(Store *store, gint64 recipient, const Commit *revert);
void delivered_add_revert(Store *store, gint64 recipient, const Commit *revert);

/* PR numbers as int, rising: one recipient's, or with 0 everyone's. */
GArray *delivered_watched(Store *store, gint64 recipient);
void delivered_watch(Store *store, gint64 recipient, int pr, gint64 cutoff);
void delivered_unwatch(Store *store, gint64 recipient, int pr);

/* The highest serials so far. Read them together with the evidence. */
typedef struct {
    gint64 report;
    gint64 set_aside;
    gboolean incomplete; /* a source is down or stale, so reports may yet come for the period */
} DeliveredMarks;

DeliveredMarks delivered_marks(Store *store, gboolean incomplete);

/* Closes the period that ends at `cutoff`. Returns FALSE if the recipient has meanwhile left, been
 * suspended or had this period closed. */
gboolean delivered_close_period(Store *store, const Recipient *recipient, gint64 cutoff,
                                const DeliveredMarks *marks);
