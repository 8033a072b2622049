#include "judge/closing.h"

#include "base/list.h"
#include "judge/noted.h"
#include "judge/relevance.h"
#include "judge/resolution.h"
#include "judge/sighting.h"
#include "model/llvm_tree.h"

#include <string.h>

/* That a commit closes a breakage. */
typedef struct {
    Evidence *evidence;
    const Incident *incident;
    const Sighting *suspect; /* its PR is taken for the culprit */
    const Commit *commit;
    const GPtrArray *found_with; /* const Commit *: they include any revert of it */
    gboolean is_part;            /* it need not have been enough by itself */
} Claim;

static gboolean is_among(const Claim *claim, const GPtrArray *commits)
{
    return g_ptr_array_find((GPtrArray *)commits, claim->commit, NULL);
}

/* Buildbot may use a number again, so the commit must be from about the build's time. */
static gboolean links_build(const Commit *commit, const GPtrArray *targets, const Report *report)
{
    return report->build_key && list_has_string(targets, report->build_key) &&
           ABS(commit->time - report->time) <= EVIDENCE_REACH;
}

static gboolean links_breakage(const Claim *claim, const GPtrArray *targets)
{
    EACH (const Report, report, claim->incident->reports)
        if (links_build(claim->commit, targets, report))
            return TRUE;
    return FALSE;
}

static gboolean changes_failing_file(const Claim *claim)
{
    return cause_file_among(claim->suspect->cause, claim->commit->files) != NULL;
}

static gboolean changes_only_tests(const Commit *commit)
{
    EACH (const char, file, commit->files)
        if (!llvm_is_test_file(file) && !strstr(file, "/unittests/") && !strstr(file, "/tests/"))
            return FALSE;
    return TRUE;
}

/* A change to some lit tests does nothing for another, unless it is to a file that tests share. */
static gboolean changes_only_other_tests(const Claim *claim)
{
    const GPtrArray *files = claim->commit->files;
    EACH (const char, file, files)
        if (!llvm_is_lit_input(file) || strstr(file, "/lit.") || strstr(file, "/Inputs/"))
            return FALSE;
    return claim->suspect->cause->test_file && files->len && !changes_failing_file(claim);
}

static gboolean cannot_affect_failure(const Claim *claim)
{
    return !relevance_is_possible(claim->commit->files, claim->suspect->cause);
}

gboolean closing_disables_test(const Commit *commit, const Cause *cause)
{
    return commit->intent.disables && changes_only_tests(commit) && !cause_is_build_error(cause);
}

static gboolean disables_test(const Claim *claim)
{
    return closing_disables_test(claim->commit, claim->suspect->cause);
}

static gboolean is_near_report(const Claim *claim)
{
    EACH (const Report, report, claim->incident->reports)
        if (ABS(claim->commit->time - report->time) <= DAY)
            return TRUE;
    return FALSE;
}

/* Whether the PR had another failure before the commit, of which `is_meant` holds. */
static gboolean has_other_failure(const Claim *claim,
                                  gboolean (*is_meant)(const Claim *, const Report *))
{
    const Sighting *suspect = claim->suspect;
    const GPtrArray *reports = claim->evidence->reports_on_pull(claim->evidence, suspect->pull);
    EACH (const Report, report, reports)
        if (report->time <= claim->commit->time && report_main_cause(report)->kind != KIND_INFRA &&
            !report_cause(report, suspect->cause->id) && is_meant(claim, report))
            return TRUE;
    return FALSE;
}

static gboolean is_meant_by_fix(const Claim *claim, const Report *other)
{
    const Cause *cause = report_main_cause(other);
    return claim->incident->first > claim->commit->time ||
           (cause_is_build_error(cause) && !cause_is_build_error(claim->suspect->cause) &&
            cause_file_among(cause, claim->commit->files));
}

static gboolean is_meant_by_part(const Claim *claim, const Report *other)
{
    const Commit *commit = claim->commit;
    return links_build(commit, commit->intent.mentions, other) ||
           cause_file_among(report_main_cause(other), commit->files);
}

/* Whether a revert restores some of the PR's files, and leaves others that can cause the failure.
 * A failing test that stays is no sign of that, if all the code that it tests goes. */
static gboolean restores_only_some_files(const Claim *claim)
{
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    gboolean restores_any = FALSE, restores_only_tests = changes_only_tests(claim->commit);
    EACH (char, file, claim->suspect->pull->files) {
        if (list_has_string(claim->commit->files, file))
            restores_any = TRUE;
        else if (restores_only_tests || !llvm_is_lit_input(file))
            g_ptr_array_add(left, file);
    }
    return restores_any && left->len && commit_files_are_whole(claim->commit->files) &&
           relevance_is_possible(left, claim->suspect->cause);
}

/* Whether a partial revert leaves the part that the breakage comes from. */
static gboolean takes_out_another_part(const Claim *claim)
{
    if (links_breakage(claim, claim->commit->intent.mentions) || changes_failing_file(claim))
        return FALSE;
    const Sighting *suspect = claim->suspect;
    gboolean leaves_failing_file = commit_files_are_whole(claim->commit->files) &&
                                   cause_file_among(suspect->cause, suspect->pull->files);
    return leaves_failing_file || cannot_affect_failure(claim) || changes_only_other_tests(claim) ||
           has_other_failure(claim, is_meant_by_part);
}

/* The ways to close a breakage */

static gboolean reverts_culprit(const Claim *claim)
{
    return is_among(claim, claim->suspect->pull->outcome.reverts) &&
           !(restores_only_some_files(claim) && takes_out_another_part(claim));
}

/* A reland shows that there was a revert, even if that was not seen. */
static gboolean relands_culprit(const Claim *claim)
{
    const PullOutcome *outcome = &claim->suspect->pull->outcome;
    EACH (const Commit, fix, outcome->fixes)
        if (fix->intent.is_partial)
            return FALSE;
    return !outcome->reverts->len && outcome->relands->len &&
           outcome->relands->pdata[0] == claim->commit;
}

static gboolean addresses_breakage(const Claim *claim)
{
    if (claim->commit->intent.is_partial)
        return !takes_out_another_part(claim);
    return changes_failing_file(claim) || !has_other_failure(claim, is_meant_by_fix);
}

static gboolean fixes_culprit(const Claim *claim)
{
    return is_among(claim, claim->suspect->pull->outcome.fixes) && addresses_breakage(claim);
}

static gboolean fixes_build(const Claim *claim)
{
    const Intent *intent = &claim->commit->intent;
    return links_breakage(claim, intent->body_targets) ||
           links_breakage(claim, intent->title_targets);
}

static gboolean is_noted_fix(const Claim *claim)
{
    g_autoptr(GPtrArray) fixes =
        noted_fixes(claim->evidence, claim->incident->reports, claim->suspect->cause->id);
    return is_among(claim, fixes);
}

static gboolean refers_to_culprit(const Claim *claim)
{
    return claim->incident->culprit && resolution_refers_to(claim->commit, claim->suspect->pull) &&
           addresses_breakage(claim);
}

static gboolean refers_to_build(const Claim *claim)
{
    return links_breakage(claim, claim->commit->intent.mentions);
}

static gboolean repairs_file(const Claim *claim)
{
    return (claim->commit->intent.is_repair || disables_test(claim)) &&
           changes_failing_file(claim) && is_near_report(claim);
}

/* Only a commit's mail says which files are gone. Without that, its title has to. */
static gboolean removes_test(const Claim *claim)
{
    const Commit *commit = claim->commit;
    Cause test = {.test_file = claim->suspect->cause->test_file};
    return cause_file_among(&test, commit->removed) ||
           (commit->intent.moves_test && changes_only_tests(commit) &&
            cause_file_among(&test, commit->files) && is_near_report(claim));
}

/* How sure a way is, the surest first. The values are bits, so that a limit can name several. */
typedef enum { BY_REVERT = 1, BY_FIX = 2, BY_NOTE = 4, BY_GUESS = 8 } Certainty;

typedef struct {
    const char *name; /* as in docs/verdicts.md */
    Certainty certainty;
    IncidentState state;
    gboolean (*applies)(const Claim *claim);
} Way;

static const Way ways[] = {
    {"revert", BY_REVERT, STATE_REVERTED, reverts_culprit},
    {"reland", BY_REVERT, STATE_REVERTED, relands_culprit},
    {"fix of the culprit", BY_FIX, STATE_FIXED, fixes_culprit},
    {"fix of a build", BY_FIX, STATE_FIXED, fixes_build},
    {"note", BY_NOTE, STATE_FIXED, is_noted_fix},
    {"reference to the culprit", BY_GUESS, STATE_PROBABLY_FIXED, refers_to_culprit},
    {"reference to a build", BY_GUESS, STATE_PROBABLY_FIXED, refers_to_build},
    {"repair of the file", BY_GUESS, STATE_PROBABLY_FIXED, repairs_file},
    {"removal of the test", BY_GUESS, STATE_PROBABLY_FIXED, removes_test},
};

/* The limits that the ways share */

gboolean closing_was_built(const Incident *incident, const Commit *commit)
{
    EACH (const Sighting, sighting, incident->sightings)
        if (commit_is_in_build(commit, sighting->last_position))
            return TRUE;
    return FALSE;
}

/* A slow builder may get a revert together with a reland that fails again. */
static gboolean fails_with_revert(const Claim *claim)
{
    const GPtrArray *relands = claim->suspect->pull->outcome.relands;
    EACH (const Report, report, claim->incident->reports) {
        gint64 last = report_last_failing(report, claim->suspect->cause->id);
        if (commit_is_in_build(claim->commit, last) &&
            !(relands->len && commit_is_in_build(relands->pdata[0], last)))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_before_build(const Claim *claim, const Sighting *sighting)
{
    const Commit *built = sighting_built_pull(sighting)->commit;
    return built && built->time >= claim->commit->time;
}

/* A note may name a PR that had been reverted before the build. */
static gboolean fails_after_naming(const Claim *claim)
{
    return claim->suspect->naming && is_before_build(claim, claim->suspect);
}

static gboolean fails_with_fix(const Claim *claim)
{
    if (claim->is_part)
        return FALSE;
    EACH (const Sighting, sighting, claim->incident->sightings)
        if (is_before_build(claim, sighting))
            return TRUE;
    return closing_was_built(claim->incident, claim->commit);
}

static gboolean was_reverted(const Claim *claim)
{
    return resolution_is_reverted(claim->commit, claim->found_with);
}

static gboolean is_backdated(const Claim *claim)
{
    return commit_is_backdated(claim->commit, claim->incident->lead->pull->commit);
}

static gboolean may_fail_with_guess(const Claim *claim)
{
    EACH (const Sighting, sighting, claim->incident->sightings)
        if (!claim->is_part && sighting != claim->suspect &&
            sighting_merged_after(sighting, claim->commit->time))
            return TRUE;
    return FALSE;
}

static gboolean is_too_early(const Claim *claim)
{
    const Sighting *suspect = claim->suspect;
    const Commit *commit = claim->commit;
    if (suspect->pull->commit)
        return commit->time < suspect->pull->commit->time;
    return suspect->last_position && commit->position ? commit->position <= suspect->last_position
                                                      : commit->time < claim->incident->first;
}

static gboolean is_too_late(const Claim *claim)
{
    return claim->commit->time > claim->incident->first + WEEK;
}

static gboolean is_reland(const Claim *claim)
{
    return claim->commit->intent.action == ACTION_RELAND;
}

typedef struct {
    const char *name;
    unsigned binds; /* Certainty */
    gboolean (*applies)(const Claim *claim);
} Limit;

static const Limit limits[] = {
    {"still fails", BY_REVERT, fails_with_revert},
    {"still fails", BY_REVERT, fails_after_naming},
    {"still fails", BY_FIX | BY_NOTE | BY_GUESS, fails_with_fix},
    {"out of reach", BY_FIX | BY_GUESS, cannot_affect_failure},
    {"reverted", BY_FIX | BY_GUESS, was_reverted},
    {"backdated", BY_FIX | BY_GUESS, is_backdated},
    {"may still fail", BY_NOTE | BY_GUESS, may_fail_with_guess},
    {"too early", BY_GUESS, is_too_early},
    {"too late", BY_GUESS, is_too_late},
    {"a reland", BY_GUESS, is_reland},
    {"other tests", BY_GUESS, changes_only_other_tests},
};

/* Returns the first way of this certainty in which the commit closes the breakage, or NULL. */
static const Way *find_way(const Claim *claim, Certainty certainty)
{
    const Way *way = NULL;
    for (gsize i = 0; !way && i < G_N_ELEMENTS(ways); i++)
        if (ways[i].certainty == certainty && ways[i].applies(claim))
            way = &ways[i];
    for (gsize i = 0; way && i < G_N_ELEMENTS(limits); i++) {
        if ((limits[i].binds & certainty) && limits[i].applies(claim)) {
            g_debug("%s (%s) closes nothing: %s", claim->commit->sha, way->name, limits[i].name);
            return NULL;
        }
    }
    return way;
}

static void keep_earliest(Closing *best, Claim claim, const GPtrArray *commits, Certainty certainty)
{
    claim.found_with = commits;
    EACH (const Commit, commit, commits) {
        if (best->commit && best->commit->time <= commit->time)
            continue;
        claim.commit = commit;
        const Way *way = find_way(&claim, certainty);
        if (way)
            *best = (Closing){commit, (certainty & (BY_FIX | BY_GUESS)) && disables_test(&claim)
                                          ? STATE_DISABLED
                                          : way->state};
    }
}

static Closing find_earliest(Evidence *evidence, const Incident *incident, const Sighting *suspect,
                             Certainty certainty)
{
    Closing best = {0};
    Claim claim = {.evidence = evidence, .incident = incident, .suspect = suspect};
    keep_earliest(&best, claim, suspect->pull->related, certainty);
    if (certainty != BY_REVERT)
        EACH (const Report, report, incident->reports)
            keep_earliest(&best, claim,
                          evidence->follow_ups(evidence, report, certainty == BY_GUESS), certainty);
    return best;
}

Closing closing_find(Evidence *evidence, const Incident *incident, const Sighting *suspect)
{
    Closing best = find_earliest(evidence, incident, suspect, BY_REVERT);
    if (!best.commit)
        best = find_earliest(evidence, incident, suspect, BY_FIX);
    if (!best.commit) {
        g_autoptr(GPtrArray) noted = noted_fixes(evidence, incident->reports, suspect->cause->id);
        keep_earliest(&best, (Claim){evidence, incident, .suspect = suspect}, noted, BY_NOTE);
    }
    return best;
}

void closing_guess(Evidence *evidence, Incident *incident)
{
    Closing guess = incident->closed_by
                        ? (Closing){0}
                        : find_earliest(evidence, incident, incident->lead, BY_GUESS);
    if (guess.commit) {
        incident->closed_by = guess.commit;
        incident->state = guess.state;
    }
}

IncidentState closing_as_part(Evidence *evidence, const Incident *incident, const Commit *commit,
                              const GPtrArray *others)
{
    Claim claim = {evidence, incident, incident->lead, commit, others, .is_part = TRUE};
    const Way *way = find_way(&claim, BY_FIX);
    way = way ? way : find_way(&claim, BY_GUESS);
    return way ? way->state : STATE_OPEN;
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
