#include "judge/closing.h"

#include "base/list.h"
#include "judge/relevance.h"

/* Whether the PR had another failure that the fix was more probably meant for. */
static gboolean fixes_another_failure(const Evidence *evidence, const Commit *fix,
                                      const Incident *incident, const Sighting *suspect)
{
    const GPtrArray *reports = g_hash_table_lookup(evidence->on_pull, suspect->pull);
    for (guint i = 0; reports && i < reports->len; i++) {
        const Report *report = reports->pdata[i];
        const Cause *other = report_main_cause(report);
        if (report->time > fix->time || other->kind == KIND_INFRA ||
            report_cause(report, suspect->cause->id))
            continue;
        if (incident->first > fix->time ||
            (cause_is_build_error(other) && !cause_is_build_error(suspect->cause) &&
             cause_file_among(other, fix->files)))
            return TRUE;
    }
    return FALSE;
}

/* A fix did not work if a build that contains it failed in the same way. */
static gboolean failed_with(const Incident *incident, const Commit *fix)
{
    EACH (const Sighting, sighting, incident->sightings)
        if (sighting->pull->commit && sighting->pull->commit->time >= fix->time)
            return TRUE;
    return FALSE;
}

static gboolean addresses(const Evidence *evidence, const Commit *fix, const Incident *incident,
                          const Sighting *suspect)
{
    return cause_file_among(suspect->cause, fix->files) ||
           (relevance_is_possible(fix->files, suspect->cause) &&
            !fixes_another_failure(evidence, fix, incident, suspect));
}

static void consider_fix(Closing *best, const Incident *incident, const Commit *fix)
{
    if ((!best->commit || fix->time < best->commit->time) && !failed_with(incident, fix))
        *best = (Closing){fix, STATE_FIXED};
}

Closing closing_find(const Evidence *evidence, const Incident *incident, const Sighting *suspect)
{
    const PullOutcome *outcome = &suspect->pull->outcome;
    /* A reland shows that there was a revert, even if that was not seen. */
    const GPtrArray *undoing = outcome->reverts->len ? outcome->reverts : outcome->relands;
    if (undoing->len)
        return (Closing){undoing->pdata[0], STATE_REVERTED};
    Closing best = {0};
    EACH (const Commit, fix, outcome->fixes)
        if (addresses(evidence, fix, incident, suspect))
            consider_fix(&best, incident, fix);
    EACH (const Report, report, incident->reports) {
        const GPtrArray *linking = g_hash_table_lookup(evidence->build_fixes, report);
        for (guint i = 0; linking && i < linking->len; i++) {
            const Commit *fix = linking->pdata[i];
            /* Buildbot may use the number again, so the commit must be from about the build's time.
             */
            if (ABS(fix->time - report->time) <= EVIDENCE_REACH &&
                relevance_is_possible(fix->files, suspect->cause))
                consider_fix(&best, incident, fix);
        }
    }
    return best;
}
