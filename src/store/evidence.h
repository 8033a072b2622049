/* Reads a set of reports, and the other sightings of their causes. */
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

/* Adds the reports that the query chooses. */
void evidence_load_reports(Store *store, Evidence *evidence, const EvidenceQuery *query);

/* Adds and returns the sightings of a cause from `since` on. The reports must be loaded first. */
const GArray *evidence_load_sightings(Store *store, Evidence *evidence, const char *id,
                                      gint64 since);
