/* The reports on one PR that share a main cause. Reports with no PR also share an incident. */
#pragma once

#include "judge/incident.h"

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
    GPtrArray *reports; /* const Report *, by time; never empty */
    /* It gives the verdict and the incident. It is that of the main cause, unless another cause in
     * the same builds is more urgent: a flake must not hide a real failure. */
    const Sighting *sighting;
    /* A batch can show the breakages of several commits. Its report then is in a failure for each,
     * and all but the most urgent have this set. */
    gboolean is_further;

    /* In a digest, these say why the reader chose it. */
    gboolean for_pull;
    gboolean own;
} Failure;

/* Both return a failure without any reports yet. */
Failure *failure_new(const Sighting *sighting);
Failure *failure_new_like(const Failure *failure);
void failure_free(Failure *failure);

/* Takes the sightings (const Sighting *) of a batch's causes. Returns the most urgent, and then
 * each breakage that those before it do not explain. */
GPtrArray *failure_separate_faults(const GPtrArray *sightings);

/* Lets the sighting of a further cause decide the failure, if it is more urgent. */
void failure_consider(Failure *failure, const Sighting *other);

const Report *failure_first_report(const Failure *failure);

/* The main cause, or in a batch that of the failure's sighting. */
const Cause *failure_cause(const Failure *failure);

Verdict failure_verdict(const Failure *failure);
const Incident *failure_incident(const Failure *failure);
Urgency failure_urgency(const Failure *failure);

/* The urgency of an incident for its culprit's author. */
Urgency failure_urgency_of_incident(const Incident *incident);

/* Whether the report came after its PR had first been reverted. */
gboolean failure_after_revert(const Pull *pull, const Report *report);
