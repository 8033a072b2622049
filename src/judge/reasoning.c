#include "judge/reasoning.h"

#include "base/list.h"
#include "judge/closing.h"
#include "judge/sighting.h"
#include "judge/veto.h"
#include "judge/weigh.h"

static void add_undecided(Sighting *sighting)
{
    int count = (int)sighting->candidates->len;
    gboolean has_range = report_has_range(sighting->reports->pdata[0], sighting->cause->id);
    finding_add(sighting->findings,
                count       ? FINDING_SEVERAL_CANDIDATES
                : has_range ? FINDING_NO_CANDIDATE
                            : FINDING_NO_KNOWN_PASS,
                count, NULL);
    if (sighting->repeats)
        finding_add(sighting->findings, FINDING_REPEATED, 0, NULL);
    if (sighting->may_be_chance)
        finding_add(sighting->findings, FINDING_CAME_AND_WENT, 0, NULL);
    if (sighting->other_checkout)
        finding_add(sighting->findings, FINDING_OTHER_CHECKOUT, 0, sighting->other_checkout);
}

/* A suspect with evidence of its own can still be unclear, because its breakage's lead is. */
static void add_unclear(const Trial *trial, GPtrArray *findings)
{
    weigh_explain(trial, findings);
    gboolean has_evidence = FALSE, has_reason = FALSE;
    EACH (Finding, finding, findings) {
        has_evidence |= finding_is_evidence(finding->type);
        finding->is_detail |= finding_is_evidence(finding->type);
        has_reason |= !finding->is_detail && (has_evidence || finding->type != FINDING_PASSED_NEXT);
    }
    if (has_reason)
        return;
    finding_add(findings, FINDING_TOO_LITTLE, trial->suspect->builders, NULL);
    g_ptr_array_insert(findings, 0, g_ptr_array_steal_index(findings, findings->len - 1));
}

/* Says why no other commit in its builds is a candidate. */
static void add_singling(Sighting *sighting)
{
    guint smallest = G_MAXUINT;
    EACH (const Report, report, sighting->reports)
        smallest = MIN(smallest, report_episode(report, sighting->cause->id)->commits->len);
    if (smallest > 1)
        finding_add(sighting->findings,
                    sighting->reports->len > 1 ? FINDING_ONLY_IN_ALL_BUILDS : FINDING_ONLY_POSSIBLE,
                    0, NULL);
}

static gboolean outlasted_resolution(const Incident *incident)
{
    const Commit *commit = incident->culprit ? incident->culprit->outcome.resolved_by : NULL;
    return commit && !incident->closed_by && closing_was_built(incident, commit);
}

static void add_passes(Evidence *evidence, Sighting *sighting)
{
    int passed = 0;
    const char *builder = NULL;
    EACH (const Report, report, sighting->reports) {
        if (veto_passed_unaided(evidence, sighting, report)) {
            passed++;
            builder = report->builder;
        }
    }
    if (passed)
        finding_add(sighting->findings, FINDING_PASSED_NEXT, passed,
                    sighting->reports->len > 1 ? builder : NULL);
}

void reasoning_add_findings(Evidence *evidence, const GPtrArray *sightings, Sighting *sighting)
{
    const Incident *incident = sighting->incident;
    GPtrArray *findings = sighting->findings;
    Verdict verdict = sighting->verdict;
    if (verdict == VERDICT_LIKELY)
        weigh_explain(&(Trial){evidence, incident->lead, sightings, incident}, findings);
    else if (verdict == VERDICT_UNCLEAR && incident_is_undecided(sighting))
        add_undecided(sighting);
    else if (verdict == VERDICT_UNCLEAR)
        add_unclear(&(Trial){evidence, sighting, sightings, incident}, findings);
    /* Even a likely culprit's reason admits that there were others. */
    EACH (Finding, finding, findings)
        finding->is_detail &= finding->type != FINDING_ONE_OF_CANDIDATES;
    if (verdict == VERDICT_UNCLEAR && sighting->other_prs)
        finding_add(findings, FINDING_OTHER_PRS, sighting->other_prs, NULL);
    if (verdict <= VERDICT_UNCLEAR && sighting->singled_out && !sighting_has_rivals(sighting))
        add_singling(sighting);
    if (verdict <= VERDICT_UNCLEAR && outlasted_resolution(incident))
        finding_add(findings, FINDING_OUTLASTED, 0, NULL);
    if ((verdict == VERDICT_UNCLEAR || verdict == VERDICT_RECURRING) &&
        !finding_find(findings, FINDING_PASSED_NEXT))
        add_passes(evidence, sighting);
}
