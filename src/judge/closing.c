#include "judge/closing.h"

#include "base/list.h"
#include "judge/relevance.h"
#include "judge/resolution.h"
#include "judge/sighting.h"
#include "model/llvm_tree.h"

#include <string.h>

/* Whether the PR had another failure that the fix was more probably meant for. */
static gboolean fixes_another_failure(Evidence *evidence, const Commit *fix,
                                      const Incident *incident, const Sighting *suspect)
{
    const GPtrArray *reports = evidence->reports_on_pull(evidence, suspect->pull);
    EACH (const Report, report, reports) {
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

gboolean closing_was_built(const Incident *incident, const Commit *commit)
{
    EACH (const Sighting, sighting, incident->sightings)
        if (commit_is_in_build(commit, sighting->last_position))
            return TRUE;
    return FALSE;
}

/* A fix did not work if a build that contains it failed in the same way. */
static gboolean failed_with(const Incident *incident, const Commit *fix)
{
    EACH (const Sighting, sighting, incident->sightings)
        if (sighting->pull->commit && sighting->pull->commit->time >= fix->time)
            return TRUE;
    return closing_was_built(incident, fix);
}

static gboolean addresses(Evidence *evidence, const Commit *fix, const Incident *incident,
                          const Sighting *suspect)
{
    return cause_file_among(suspect->cause, fix->files) ||
           (relevance_is_possible(fix->files, suspect->cause) &&
            !fixes_another_failure(evidence, fix, incident, suspect));
}

static gboolean disables_test(const Commit *commit, const Cause *cause)
{
    EACH (const char, file, commit->files)
        if (!llvm_is_test_file(file) && !strstr(file, "/unittests/") && !strstr(file, "/tests/"))
            return FALSE;
    return commit->intent.disables && !cause_is_build_error(cause);
}

/* Keeps the earliest commit that was neither reverted by one of `others` nor disproved. */
static void consider(Closing *best, const Incident *incident, const Commit *commit,
                     const GPtrArray *others, IncidentState state)
{
    if ((!best->commit || commit->time < best->commit->time) && !failed_with(incident, commit) &&
        !commit_is_backdated(commit, incident->lead->pull->commit) &&
        !resolution_is_reverted(commit, others))
        *best = (Closing){commit,
                          disables_test(commit, incident->lead->cause) ? STATE_DISABLED : state};
}

/* Buildbot may use a number again, so the commit must be from about the build's time. */
static gboolean links_build(const Commit *commit, const GPtrArray *targets, const Report *report)
{
    g_autofree char *key = commit_build_key(report->url);
    return key && list_has_string(targets, key) &&
           ABS(commit->time - report->time) <= EVIDENCE_REACH;
}

/* A slow builder may get a revert together with a reland that fails again. */
static gboolean outlasts_revert(const Incident *incident, const Commit *revert,
                                const GPtrArray *relands)
{
    EACH (const Report, report, incident->reports) {
        gint64 last = report_last_failing(report, incident->lead->cause->id);
        if (commit_is_in_build(revert, last) &&
            !(relands->len && commit_is_in_build(relands->pdata[0], last)))
            return TRUE;
    }
    return FALSE;
}

Closing closing_find(Evidence *evidence, const Incident *incident, const Sighting *suspect)
{
    const PullOutcome *outcome = &suspect->pull->outcome;
    /* A reland shows that there was a revert, even if that was not seen. */
    const GPtrArray *undoing = outcome->reverts->len ? outcome->reverts : outcome->relands;
    if (undoing->len && !outlasts_revert(incident, undoing->pdata[0], outcome->relands))
        return (Closing){undoing->pdata[0], STATE_REVERTED};
    Closing best = {0};
    EACH (const Commit, fix, outcome->fixes)
        if (addresses(evidence, fix, incident, suspect))
            consider(&best, incident, fix, suspect->pull->related, STATE_FIXED);
    EACH (const Report, report, incident->reports) {
        const GPtrArray *commits = evidence->follow_ups(evidence, report, FALSE);
        EACH (const Commit, fix, commits) {
            if ((links_build(fix, fix->intent.body_targets, report) ||
                 links_build(fix, fix->intent.title_targets, report)) &&
                relevance_is_possible(fix->files, suspect->cause))
                consider(&best, incident, fix, commits, STATE_FIXED);
        }
    }
    return best;
}

/* A change to some lit tests does nothing for another, unless it is to a file that tests share. */
static gboolean changes_only_other_tests(const Commit *commit, const Cause *cause)
{
    EACH (const char, file, commit->files)
        if (!llvm_is_lit_input(file) || strstr(file, "/lit.") || strstr(file, "/Inputs/"))
            return FALSE;
    return cause->test_file && commit->files->len && !cause_file_among(cause, commit->files);
}

static gboolean may_guess(const Incident *incident, const Commit *commit)
{
    const Sighting *lead = incident->lead;
    EACH (const Sighting, sighting, incident->sightings)
        if (sighting != lead && sighting_merged_after(sighting, commit->time))
            return FALSE;
    gboolean follows = lead->pull->commit ? commit->time >= lead->pull->commit->time
                       : lead->last_position && commit->position
                           ? commit->position > lead->last_position
                           : commit->time >= incident->first;
    return follows && commit->time <= incident->first + WEEK &&
           commit->intent.action != ACTION_RELAND &&
           relevance_is_possible(commit->files, lead->cause) &&
           !changes_only_other_tests(commit, lead->cause);
}

/* A commit that says what it fixes is not taken for the repair of anything else. */
static gboolean repairs_file(const Commit *commit, const Report *report, const Cause *cause)
{
    return commit->intent.action == ACTION_NONE && ABS(commit->time - report->time) <= DAY &&
           (commit->intent.is_repair || disables_test(commit, cause)) &&
           cause_file_among(cause, commit->files);
}

static gboolean acts_on_pull(const Commit *commit, const Pull *pull)
{
    EACH (const char, file, pull->files)
        if (list_has_string(commit->files, file))
            return TRUE;
    return g_ptr_array_find(pull->related, commit, NULL);
}

gboolean closing_may_be_fix(const Commit *commit, const Sighting *sighting)
{
    if (commit == sighting->pull->commit || !relevance_is_possible(commit->files, sighting->cause))
        return FALSE;
    EACH (const Suspect, suspect, sighting->suspects)
        if (acts_on_pull(commit, suspect->pull))
            return TRUE;
    return cause_file_among(sighting->cause, commit->files) || acts_on_pull(commit, sighting->pull);
}

void closing_guess(Evidence *evidence, Incident *incident)
{
    if (incident->closed_by)
        return;
    const Sighting *lead = incident->lead;
    Closing best = {0};
    EACH (const Commit, commit, lead->pull->related)
        if (incident->culprit && resolution_refers_to(commit, lead->pull) &&
            may_guess(incident, commit) && addresses(evidence, commit, incident, lead))
            consider(&best, incident, commit, lead->pull->related, STATE_PROBABLY_FIXED);
    EACH (const Report, report, incident->reports) {
        const GPtrArray *commits = evidence->follow_ups(evidence, report, TRUE);
        EACH (const Commit, commit, commits) {
            if ((links_build(commit, commit->intent.mentions, report) ||
                 repairs_file(commit, report, lead->cause)) &&
                may_guess(incident, commit))
                consider(&best, incident, commit, commits, STATE_PROBABLY_FIXED);
        }
    }
    if (best.commit) {
        incident->closed_by = best.commit;
        incident->state = best.state;
    }
}
