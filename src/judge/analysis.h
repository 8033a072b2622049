/* The incidents and failures in some evidence. It is made once, and any number of digests are
 * chosen from it. */
#pragma once

#include "judge/failure.h"

typedef struct {
    const Evidence *evidence;
    GPtrArray *incidents;   /* Incident *, in no order */
    GPtrArray *failures;    /* Failure * of the evidence's reports, by time */
    GHashTable *identities; /* from identity_table */

    GPtrArray *sightings;
    GHashTable *by_cause;
} Analysis;

/* The evidence must outlive the result. */
Analysis *analysis_new(const Evidence *evidence);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

/* `cause` belongs to one of the evidence's reports. */
const Sighting *analysis_sighting(const Analysis *analysis, const Cause *cause);
