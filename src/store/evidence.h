/* Gathers the evidence on a set of reports. Its cost follows the set, not the store's size. */
#pragma once

#include "model/evidence.h"
#include "store/store.h"

/* The reports in `window`, unless one of pr, id and url chooses among them. */
typedef struct {
    Window window;
    int pr;
    const char *id;  /* a failure's id, present or former */
    const char *url; /* a build's */

    /* For editions: also the reports from `late_since` on whose serial is above `late_after`,
     * and these PRs. */
    gboolean with_late;
    gint64 late_since;
    gint64 late_after;
    const GArray *watched; /* int; may be NULL */
} EvidenceQuery;

Evidence *evidence_load(Store *store, const EvidenceQuery *query, GError **error);
