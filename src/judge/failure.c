#include "judge/failure.h"

#include "base/list.h"

Failure *failure_new(const Sighting *sighting)
{
    Failure *failure = g_new(Failure, 1);
    *failure = (Failure){sighting->pull, g_ptr_array_new(), .sighting = sighting};
    return failure;
}

Failure *failure_new_like(const Failure *failure)
{
    Failure *copy = failure_new(failure->sighting);
    copy->pull = failure->pull;
    copy->is_further = failure->is_further;
    return copy;
}

void failure_free(Failure *failure)
{
    g_ptr_array_unref(failure->reports);
    g_free(failure);
}

const Report *failure_first_report(const Failure *failure)
{
    return failure->reports->pdata[0];
}

const Cause *failure_cause(const Failure *failure)
{
    const Report *first = failure_first_report(failure);
    const Cause *of_batch =
        report_is_batch(first) ? report_cause(first, failure->sighting->cause->id) : NULL;
    return of_batch ? of_batch : report_main_cause(first);
}

Verdict failure_verdict(const Failure *failure)
{
    return failure->sighting->verdict;
}

const Incident *failure_incident(const Failure *failure)
{
    return failure->sighting->incident;
}

Urgency failure_urgency_of_incident(const Incident *incident)
{
    if (!incident_is_breakage(incident))
        return incident->verdict == VERDICT_MACHINE ? URGENCY_MACHINE : URGENCY_RECURRING;
    if (incident->state != STATE_OPEN)
        return incident->state == STATE_STALE ? URGENCY_STALE : URGENCY_HANDLED;
    return incident->verdict == VERDICT_LIKELY ? URGENCY_ATTENTION : URGENCY_UNCLEAR;
}

static Urgency urgency_of(const Sighting *sighting)
{
    return sighting->verdict == VERDICT_INHERITED ? URGENCY_INHERITED
                                                  : failure_urgency_of_incident(sighting->incident);
}

Urgency failure_urgency(const Failure *failure)
{
    return urgency_of(failure->sighting);
}

static gboolean is_outweighed(const Sighting *current, const Sighting *other)
{
    /* A machine fault explains whatever else failed, and a generic cause proves nothing. */
    if (current->verdict == VERDICT_MACHINE || cause_is_vague(other->cause))
        return FALSE;
    return other->verdict < current->verdict ||
           (other->verdict == current->verdict && urgency_of(other) < urgency_of(current));
}

void failure_consider(Failure *failure, const Sighting *other)
{
    if (is_outweighed(failure->sighting, other))
        failure->sighting = other;
}

static gboolean has_candidate(const Sighting *sighting, const Pull *pull)
{
    EACH (const BranchCommit, commit, sighting->candidates)
        if (pull->commit && commit->position == pull->commit->position)
            return TRUE;
    return FALSE;
}

/* One mistake can fail many tests, and among many tests chance puts some other commit ahead. */
static gboolean explains(const Sighting *known, const Sighting *other)
{
    if (!incident_is_breakage(known->incident))
        return known->verdict == VERDICT_MACHINE;
    if (pull_is_change(other->pull) && (!other->candidates || other->singling != SINGLED_BY_RANK))
        return other->pull == known->pull;
    return !other->candidates || sighting_is_undecided(known) || has_candidate(other, known->pull);
}

static gboolean is_explained(const GPtrArray *faults, const Sighting *sighting)
{
    EACH (const Sighting, known, faults)
        if (known == sighting || explains(known, sighting))
            return TRUE;
    return !incident_is_breakage(sighting->incident) || cause_is_vague(sighting->cause);
}

GPtrArray *failure_separate_faults(const GPtrArray *sightings)
{
    const Sighting *first = sightings->pdata[0];
    EACH (const Sighting, other, sightings)
        if (is_outweighed(first, other) &&
            (sighting_is_undecided(first) || other->pull == first->pull || !explains(first, other)))
            first = other;
    GPtrArray *faults = g_ptr_array_new();
    g_ptr_array_add(faults, (gpointer)first);
    /* Those with a culprit come first, because they may explain the others. */
    for (int has_culprit = TRUE; has_culprit >= FALSE; has_culprit--)
        EACH (Sighting, other, sightings)
            if (pull_is_change(other->pull) == has_culprit && !is_explained(faults, other))
                g_ptr_array_add(faults, other);
    return faults;
}

gboolean failure_after_revert(const Pull *pull, const Report *report)
{
    const GPtrArray *reverts = pull->outcome.reverts;
    return reverts->len && report->time > ((const Commit *)reverts->pdata[0])->time;
}
