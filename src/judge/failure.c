#include "judge/failure.h"

Failure *failure_new(const Sighting *sighting)
{
    Failure *failure = g_new(Failure, 1);
    *failure = (Failure){sighting->pull, g_ptr_array_new(), sighting, FALSE, FALSE};
    return failure;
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
    return report_main_cause(failure_first_report(failure));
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

void failure_consider(Failure *failure, const Sighting *other)
{
    const Sighting *current = failure->sighting;
    /* A machine fault explains whatever else failed, and a generic cause proves nothing. */
    if (current->verdict == VERDICT_MACHINE || (other->cause->generic && !other->cause->test))
        return;
    if (other->verdict < current->verdict ||
        (other->verdict == current->verdict && urgency_of(other) < urgency_of(current)))
        failure->sighting = other;
}

gboolean failure_after_revert(const Pull *pull, const Report *report)
{
    const GPtrArray *reverts = pull->outcome.reverts;
    return reverts->len && report->time > ((const Commit *)reverts->pdata[0])->time;
}
