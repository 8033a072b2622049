#include "model/failure.h"

Failure *failure_new_like(const Failure *failure, const Report *report)
{
    Failure *copy = g_new(Failure, 1);
    *copy = (Failure){failure->pull,       report_cause(report, failure->cause->id),
                      failure->sighting,   failure->verdict,
                      failure->is_further, .reports = g_ptr_array_new()};
    g_ptr_array_add(copy->reports, (gpointer)report);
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

const Incident *failure_incident(const Failure *failure)
{
    return failure->sighting->incident;
}

Urgency failure_urgency_of(Verdict verdict, IncidentState state)
{
    if (verdict == VERDICT_INHERITED)
        return URGENCY_INHERITED;
    if (verdict > VERDICT_INHERITED)
        return verdict == VERDICT_MACHINE ? URGENCY_MACHINE : URGENCY_RECURRING;
    if (state != STATE_OPEN)
        return state == STATE_STALE ? URGENCY_STALE : URGENCY_HANDLED;
    return verdict == VERDICT_LIKELY ? URGENCY_ATTENTION : URGENCY_UNCLEAR;
}

Urgency failure_urgency(const Failure *failure)
{
    return failure_urgency_of(failure->verdict, failure_incident(failure)->state);
}

Urgency failure_urgency_of_incident(const Incident *incident)
{
    return failure_urgency_of(incident->verdict, incident->state);
}

gboolean failure_after_revert(const Pull *pull, const Report *report)
{
    const GPtrArray *reverts = pull->outcome.reverts;
    return reverts->len && report->time > ((const Commit *)reverts->pdata[0])->time;
}
