/* The reports on one PR that share a main cause. Reports with no PR also share an incident. */
#pragma once

#include "model/incident.h"

/* How much attention a failure needs, most urgent first. */
typedef enum {
    URGENCY_ATTENTION,
    URGENCY_UNCLEAR,
    URGENCY_STALE,
    URGENCY_HANDLED, /* closed by a commit, or green again on every builder */
    URGENCY_INHERITED,
    URGENCY_RECURRING,
    URGENCY_MACHINE,
} Urgency;

typedef struct {
    const Pull *pull;
    const Cause *cause; /* the main one, or in a batch the one that is this PR's */

    /* It gives the incident. It is that of `cause`, unless another cause in the same builds is more
     * urgent: a flake must not hide a real failure. */
    const Sighting *sighting;
    Verdict verdict; /* the sighting's, or inherited if that is of another change */

    /* A report can concern several changes. It then is in a failure for each, and all but the first
     * have this set. */
    gboolean is_further;

    GPtrArray *reports; /* const Report *, by time; never empty */

    /* In a digest, these say why the reader chose it. */
    gboolean for_pull;
    gboolean own;
} Failure;

/* Returns a copy with `report` as its only report, and its cause as that shows it. */
Failure *failure_new_like(const Failure *failure, const Report *report);
void failure_free(Failure *failure);

const Report *failure_first_report(const Failure *failure);
const Incident *failure_incident(const Failure *failure);

Urgency failure_urgency_of(Verdict verdict, IncidentState state);
Urgency failure_urgency(const Failure *failure);

/* The urgency of an incident for its culprit's author. */
Urgency failure_urgency_of_incident(const Incident *incident);

/* Whether the report came after its PR had first been reverted. */
gboolean failure_after_revert(const Pull *pull, const Report *report);
