#include "model/presence.h"

#include "base/list.h"

Sought presence_of_symptom(const Step *step, const Symptom *symptom)
{
    return (Sought){*symptom, step->name, step->log->has_more};
}

static const Symptom *find_symptom(const Step *step, const char *id)
{
    if (step->log)
        EACH (const Symptom, symptom, step->log->symptoms)
            if (g_str_equal(symptom->id, id))
                return symptom;
    return NULL;
}

Sought presence_of_cause(const Build *build, const Cause *cause)
{
    EACH (const Step, step, build->steps) {
        const Symptom *symptom = find_symptom(step, cause->id);
        if (symptom)
            return presence_of_symptom(step, symptom);
    }
    return (Sought){{cause->id, cause->test, cause->kind == KIND_UNKNOWN && !cause->test},
                    cause->step ? cause->step : build->report->step,
                    FALSE};
}

gboolean presence_is_shown(const Build *build, const char *id)
{
    EACH (const Step, step, build->steps)
        if (find_symptom(step, id))
            return TRUE;
    return build->report && report_cause(build->report, id);
}

static Presence presence_in_log(const StepLog *log, const Sought *sought)
{
    /* Which of very many failures are listed is left to chance. */
    if (log->has_more && sought->is_among_more)
        return PRESENCE_PRESENT;
    /* A test that still fails may only put its fault in other words. */
    EACH (const Symptom, symptom, log->symptoms)
        if (symptom->test && g_strcmp0(symptom->test, sought->symptom.test) == 0)
            return PRESENCE_UNKNOWN;
    return log->ran_tests && !log->has_more && !log->is_cut ? PRESENCE_ABSENT : PRESENCE_UNKNOWN;
}

static Presence presence_in(const Build *build, const Sought *sought)
{
    if (!build_counts(build))
        return PRESENCE_UNKNOWN;
    if (build_is_pass(build->result))
        return build->steps_state == STEPS_READ ? PRESENCE_ABSENT : PRESENCE_UNCHECKED;
    gboolean is_vague = sought->symptom.is_vague;
    if (presence_is_shown(build, sought->symptom.id))
        return PRESENCE_PRESENT;
    if (is_vague && !(sought->step && *sought->step))
        return build->steps_state || build->report ? PRESENCE_PRESENT : PRESENCE_UNKNOWN;
    const Step *step = build_step(build, sought->step);
    if (step && build_is_pass(step->result))
        return PRESENCE_ABSENT;
    if (!step || !step->log)
        return PRESENCE_UNKNOWN;
    return is_vague ? PRESENCE_PRESENT : presence_in_log(step->log, sought);
}

Presence presence_next(const GPtrArray *builds, guint *index, int direction, const Sought *sought)
{
    for (gint64 at = (gint64)*index + direction; at >= 0 && at < builds->len; at += direction) {
        Presence presence = presence_in(builds->pdata[at], sought);
        if (presence != PRESENCE_UNKNOWN) {
            *index = (guint)at;
            return presence;
        }
    }
    return PRESENCE_UNKNOWN;
}
