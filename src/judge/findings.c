#include "judge/findings.h"

#include "base/list.h"
#include "judge/closing.h"
#include "judge/sighting.h"

static void add_likely(GPtrArray *findings, const Incident *incident)
{
    static const FindingType types[] = {
        [REASON_CHANGES_FILE] = FINDING_CHANGES_FILE,
        [REASON_RELAND] = FINDING_RELANDS,
        [REASON_WIDER_THAN_FLAKE] = FINDING_WIDER_THAN_FLAKE,
        [REASON_LINKED] = FINDING_LINKED,
        [REASON_CURED] = FINDING_CURED,
        [REASON_NEXT_BUILD] = FINDING_NEXT_BUILD,
        [REASON_BUILDERS_AGREE] = FINDING_BUILDERS_AGREE,
        [REASON_NEW_BUILD_ERROR] = FINDING_NEW_BUILD_ERROR,
        [REASON_RELATED] = FINDING_RELATED,
    };
    const Sighting *lead = incident->lead;
    FindingType type = types[incident->reason];
    if (type == FINDING_WIDER_THAN_FLAKE && !lead->usual_builders)
        type = FINDING_BUILDERS_AGREE;
    g_autofree char *text = type == FINDING_RELANDS   ? pull_name(lead->first_try)
                            : type == FINDING_RELATED ? relation_to_text(lead->relation)
                                                      : g_strdup(lead->changed_file);
    finding_add(findings, type, incident->agreeing, text);
}

static void add_unclear(Sighting *sighting)
{
    const Incident *incident = sighting->incident;
    GPtrArray *findings = sighting->findings;
    if (incident_is_undecided(sighting)) {
        int count = (int)sighting->candidates->len;
        gboolean has_range = report_has_range(sighting->reports->pdata[0], sighting->cause->id);
        finding_add(findings,
                    count       ? FINDING_SEVERAL_CANDIDATES
                    : has_range ? FINDING_NO_CANDIDATE
                                : FINDING_NO_KNOWN_PASS,
                    count, NULL);
        if (sighting->repeats)
            finding_add(findings, FINDING_REPEATED, 0, NULL);
    } else if (sighting_merged_after(sighting, incident->first)) {
        finding_add(findings, FINDING_BEFORE_MERGE, 0, NULL);
    } else if (sighting == incident->lead && incident->reason == REASON_CANNOT_CAUSE) {
        finding_add(findings, FINDING_CANNOT_CAUSE, 0, NULL);
    } else if (!sighting->other_checkout) {
        finding_add(findings, FINDING_TOO_LITTLE, sighting->builders, NULL);
    }
    if (sighting->other_checkout)
        finding_add(findings, FINDING_OTHER_CHECKOUT, (int)findings->len, sighting->other_checkout);
    if (sighting->other_prs)
        finding_add(findings, FINDING_OTHER_PRS, sighting->other_prs, NULL);
}

/* Says how a commit was told from the others in its builds. */
static void add_singling(Sighting *sighting)
{
    guint smallest = G_MAXUINT;
    EACH (const Report, report, sighting->reports)
        smallest = MIN(smallest, report_episode(report, sighting->cause->id)->commits->len);
    if (sighting->candidates->len > 1)
        finding_add(sighting->findings, FINDING_ONE_OF_CANDIDATES, (int)sighting->candidates->len,
                    NULL);
    else if (smallest > 1)
        finding_add(sighting->findings,
                    sighting->reports->len > 1 ? FINDING_ONLY_IN_ALL_BUILDS : FINDING_ONLY_POSSIBLE,
                    0, NULL);
}

static gboolean outlasted_resolution(const Incident *incident)
{
    const Commit *commit = incident->culprit ? incident->culprit->outcome.resolved_by : NULL;
    return commit && !incident->closed_by && closing_was_built(incident, commit);
}

/* A pass right after a plausible fix says nothing about a flake. */
static gboolean passed_unaided(Evidence *evidence, const Sighting *sighting, const Report *report)
{
    const Commit *closing = sighting->incident ? sighting->incident->closed_by : NULL;
    const Episode *episode = report_episode(report, sighting->cause->id);
    if (!episode->recovery.next_passed || (closing && episode->recovery.time >= closing->time))
        return FALSE;
    const GPtrArray *built = episode->commits;
    gint64 since = built->len ? ((const BranchCommit *)built->pdata[built->len - 1])->time
                   : sighting->pull->commit ? sighting->pull->commit->time
                                            : report->time - HOUR;
    const GPtrArray *commits = evidence->commits_until_pass(evidence, report, since);
    EACH (const Commit, commit, commits)
        if (!commit_is_in_build(commit, report->position) && closing_may_be_fix(commit, sighting))
            return FALSE;
    return TRUE;
}

static void add_passes(Evidence *evidence, Sighting *sighting)
{
    int passed = 0;
    const char *builder = NULL;
    EACH (const Report, report, sighting->reports) {
        if (passed_unaided(evidence, sighting, report)) {
            passed++;
            builder = report->builder;
        }
    }
    if (passed)
        finding_add(sighting->findings, FINDING_PASSED_NEXT, passed,
                    sighting->reports->len > 1 ? builder : NULL);
}

void findings_add(Evidence *evidence, Sighting *sighting)
{
    Verdict verdict = sighting->verdict;
    if (verdict == VERDICT_LIKELY)
        add_likely(sighting->findings, sighting->incident);
    else if (verdict == VERDICT_UNCLEAR)
        add_unclear(sighting);
    if (verdict <= VERDICT_UNCLEAR && sighting->singled_out)
        add_singling(sighting);
    if (verdict <= VERDICT_UNCLEAR && outlasted_resolution(sighting->incident))
        finding_add(sighting->findings, FINDING_OUTLASTED, 0, NULL);
    if (verdict <= VERDICT_UNCLEAR || verdict == VERDICT_RECURRING)
        add_passes(evidence, sighting);
}
