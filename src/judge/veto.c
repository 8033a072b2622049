#include "judge/veto.h"

#include "base/list.h"
#include "judge/closing.h"
#include "judge/noted.h"
#include "judge/relevance.h"
#include "judge/resolution.h"
#include "judge/sighting.h"
#include "judge/terms.h"

static const Note *disowning(const Trial *trial, const Sighting *sighting)
{
    return noted_disowning(trial->incident ? trial->incident->reports : sighting->reports,
                           sighting->cause->id, sighting->pull);
}

gboolean veto_is_disowned(const Trial *trial)
{
    return disowning(trial, trial->suspect) != NULL;
}

static gboolean is_disowned(const Trial *trial, Finding *finding)
{
    const Note *note = disowning(trial, trial->suspect);
    finding->text = note ? g_strdup(note->by) : NULL;
    return note != NULL;
}

/* Ruling out the first PR that a failure was reported on does not pass it on to the next. */
static gboolean follows_disowned(const Trial *trial, Finding *finding)
{
    const Sighting *suspect = trial->suspect;
    for (guint i = 0; trial->incident && i < trial->incident->sightings->len; i++) {
        const Sighting *other = trial->incident->sightings->pdata[i];
        if (other != suspect && disowning(trial, other) &&
            (sighting_merged_before(other, suspect) ||
             (other->first <= suspect->first && !sighting_merged_before(suspect, other)))) {
            finding->text = pull_name(other->pull);
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean was_reported_before_merge(const Trial *trial, G_GNUC_UNUSED Finding *finding)
{
    const Incident *incident = trial->incident;
    return incident && trial->suspect != incident->sightings->pdata[0] &&
           sighting_merged_after(trial->suspect, incident->first);
}

static gboolean cannot_cause(const Trial *trial, G_GNUC_UNUSED Finding *finding)
{
    const Sighting *suspect = trial->suspect;
    return !suspect->changed_file && !suspect->first_try &&
           !relevance_is_possible(suspect->pull->files, suspect->cause);
}

static gboolean lacks_suspect(const Report *report, const Sighting *other, const Sighting *suspect)
{
    const Commit *merge = suspect->pull->commit;
    if (merge && merge->position && report->position)
        return report->position < merge->position;
    return sighting_merged_after(suspect, report->time) ||
           (report->pr && sighting_merged_before(other, suspect));
}

/* Returns a report of `other` that shows the failure on a tree without the suspect, at about the
 * same time and with no sign that it had ended; or NULL. */
static const Report *report_without(const Sighting *other, const Sighting *suspect)
{
    gint64 merged = sighting_merge_time(suspect);
    const Commit *resolved_by = other->pull->outcome.resolved_by;
    if (other->reports == suspect->reports || other->verdict >= VERDICT_RECURRING ||
        other->first > suspect->first + DAY || other->first < merged - DAY ||
        (resolved_by && resolved_by->time <= merged))
        return NULL;
    /* By mail, a builder that they share has passed in between. Watching knows whether it has. */
    gboolean needs_position = sighting_shares_builder(other, suspect->reports);
    EACH (const Report, report, other->reports) {
        const Episode *episode = report_episode(report, other->cause->id);
        gboolean has_ended = episode->recovery.state == RECOVERY_GREEN &&
                             (episode->recovery.time <= suspect->first ||
                              (suspect->pull->commit && episode->green_position &&
                               episode->green_position <= suspect->last_position));
        if (!has_ended && (report->position || !needs_position) &&
            lacks_suspect(report, other, suspect))
            return report;
    }
    return NULL;
}

static gboolean is_present_without(const Trial *trial, Finding *finding, gboolean is_watched)
{
    const Sighting *suspect = trial->suspect;
    if (!trial->sightings || !trial->incident || !pull_is_change(suspect->pull) ||
        cause_is_vague(suspect->cause))
        return FALSE;
    EACH (const Sighting, other, trial->sightings) {
        /* The later of the two has always been seen before, if only in the other. */
        gboolean may_be_flake =
            other->seen_before && suspect->seen_before && other->workers == 1 && !other->repeats;
        const Report *report = may_be_flake ? NULL : report_without(other, suspect);
        if (report && (report->position != 0) == is_watched) {
            finding->text = g_strdup(report->builder);
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean is_red_without(const Trial *trial, Finding *finding)
{
    return is_present_without(trial, finding, TRUE);
}

/* Mail does not say that the builder stayed red, so that report may be of a flake. */
static gboolean was_seen_without(const Trial *trial, Finding *finding)
{
    return is_present_without(trial, finding, FALSE);
}

/* Returns the first report of another crash in the same place on a tree without the suspect, or
 * NULL. Sets *pull to its PR. */
static const Report *known_crash(const Trial *trial, const Pull **pull)
{
    const Sighting *suspect = trial->suspect;
    if (!trial->sightings || !trial->incident || !pull_is_change(suspect->pull) ||
        !cause_is_crash_of_test(suspect->cause))
        return NULL;
    Evidence *evidence = trial->evidence;
    const GPtrArray *reports = evidence->crashes_of_test(
        evidence, suspect, sighting_merge_time(suspect) - DAY, suspect->first + DAY);
    EACH (const Report, report, reports) {
        EACH (const Cause, cause, report->causes) {
            if (!cause_crashes_alike(cause, suspect->cause))
                continue;
            *pull = evidence->pull_of_report(evidence, report);
            Sighting *other = sighting_new(*pull, report, cause);
            gboolean is_known = report_without(other, suspect) != NULL;
            incident_sighting_free(other);
            if (is_known)
                return report;
        }
    }
    return NULL;
}

static gboolean is_known_crash(const Trial *trial, Finding *finding)
{
    const Pull *pull = NULL;
    const Report *report = known_crash(trial, &pull);
    finding->text = report ? g_strdup(report->builder) : NULL;
    return report != NULL;
}

const Pull *veto_known_culprit(const Trial *trial)
{
    const Pull *pull = NULL;
    if (!known_crash(trial, &pull) || !pull_is_change(pull))
        return NULL;
    return pull->outcome.resolved_by || cause_file_among(trial->suspect->cause, pull->files) ? pull
                                                                                             : NULL;
}

static gboolean names_change(const GPtrArray *targets)
{
    EACH (const char, target, targets)
        if (*target == '#' || commit_target_is_sha(target))
            return TRUE;
    return FALSE;
}

/* Whether `commit` reverts or fixes another change than the suspect, for this cause of `report`. */
static gboolean blames_another(const Commit *commit, const Report *report, const Sighting *suspect)
{
    const Intent *intent = &commit->intent;
    if ((intent->action != ACTION_REVERT && intent->action != ACTION_FIX) ||
        !(names_change(intent->body_targets) || names_change(intent->title_targets)) ||
        commit == suspect->pull->commit || commit_is_in_build(commit, suspect->last_position) ||
        ABS(commit->time - report->time) > EVIDENCE_REACH ||
        g_ptr_array_find(suspect->pull->related, commit, NULL))
        return FALSE;
    return commit_links_build(commit, report->build_key) &&
           (report->causes->len == 1 || cause_file_among(suspect->cause, commit->files));
}

static gboolean is_blamed_elsewhere(const Trial *trial, Finding *finding)
{
    const Sighting *suspect = trial->suspect;
    if (!pull_is_change(suspect->pull))
        return FALSE;
    EACH (const Report, report, suspect->reports) {
        const GPtrArray *commits = trial->evidence->follow_ups(trial->evidence, report, FALSE);
        EACH (const Commit, commit, commits) {
            if (blames_another(commit, report, suspect) &&
                !resolution_is_reverted(commit, commits)) {
                finding->text = commit->pr ? pull_name_of(NULL, commit->pr) : g_strdup(commit->sha);
                return TRUE;
            }
        }
    }
    return FALSE;
}

static gboolean claims_no_effect(const Pull *pull)
{
    return pull->title && terms_claims_no_effect(pull->title);
}

/* Returns another change in the failed builds that is related to the failure, or NULL. */
static const Pull *related_rival(const Trial *trial)
{
    Evidence *evidence = trial->evidence;
    const Sighting *suspect = trial->suspect;
    if (sighting_has_rivals(suspect)) {
        const GPtrArray *ranking = evidence->ranking(evidence, suspect);
        EACH (const RankedCommit, ranked, ranking) {
            if (ranked->commit == suspect->singled_out || !ranked->relation->stands_out)
                continue;
            const Pull *pull =
                evidence->pull_of_commit(evidence, suspect->reports->pdata[0], ranked->commit);
            if (!claims_no_effect(pull))
                return pull;
        }
    } else if (trial->sightings && trial->incident) {
        EACH (const Sighting, other, trial->sightings)
            if (pull_is_change(other->pull) && !claims_no_effect(other->pull) &&
                report_without(other, suspect) && evidence->relation(evidence, other)->stands_out)
                return other->pull;
    }
    return NULL;
}

static gboolean has_no_effect(const Trial *trial, Finding *finding)
{
    const Pull *rival = claims_no_effect(trial->suspect->pull) ? related_rival(trial) : NULL;
    finding->text = rival ? pull_name(rival) : NULL;
    return rival != NULL;
}

/* With `is_strict`, any commit that can reach the failure counts as a fix. */
static gboolean passed_unaided(Evidence *evidence, const Sighting *sighting, const Report *report,
                               const Commit *closing, gboolean is_strict)
{
    const Episode *episode = report_episode(report, sighting->cause->id);
    if (!episode->recovery.next_passed || (closing && episode->recovery.time >= closing->time))
        return FALSE;
    const GPtrArray *built = episode->commits;
    gint64 since = built->len ? ((const BranchCommit *)built->pdata[built->len - 1])->time
                   : sighting->pull->commit ? sighting->pull->commit->time
                                            : report->time - HOUR;
    const GPtrArray *commits = evidence->commits_until_pass(evidence, report, since);
    EACH (const Commit, commit, commits) {
        if (commit_is_in_build(commit, report->position) || commit == sighting->pull->commit)
            continue;
        if (is_strict ? relevance_is_possible(commit->files, sighting->cause)
                      : closing_may_be_fix(commit, sighting))
            return FALSE;
    }
    return TRUE;
}

gboolean veto_passed_unaided(Evidence *evidence, const Sighting *sighting, const Report *report)
{
    return passed_unaided(evidence, sighting, report,
                          sighting->incident ? sighting->incident->closed_by : NULL, FALSE);
}

/* Several builders hardly fail by chance, so a quiet fix is then more likely than a flake. */
static gboolean went_away(const Trial *trial, Finding *finding)
{
    const Sighting *suspect = trial->suspect;
    if (!trial->incident)
        return FALSE;
    g_autoptr(GPtrArray) reports = trial_witnesses(trial);
    EACH (const Report, report, reports)
        if (!passed_unaided(trial->evidence, suspect, report, trial->incident->closed_by,
                            reports->len > 1))
            return FALSE;
    finding->count = (int)reports->len;
    return TRUE;
}

static gboolean may_be_chance(const Trial *trial, G_GNUC_UNUSED Finding *finding)
{
    return trial->suspect->may_be_chance;
}

static gboolean has_one_worker(const Trial *trial, Finding *finding)
{
    g_autoptr(GPtrArray) reports = trial_witnesses(trial), workers = report_workers(reports);
    g_autoptr(GPtrArray) builders = report_builders(reports);
    finding->text = g_strdup(workers->pdata[0]);
    return workers->len == 1 && builders->len > 1;
}

static gboolean is_in_all_builds(const BranchCommit *commit, const Sighting *sighting)
{
    EACH (const Report, report, sighting->reports)
        if (!g_ptr_array_find(report_episode(report, sighting->cause->id)->commits, commit, NULL))
            return FALSE;
    return TRUE;
}

/* The reporter takes a build for one of a single PR if no other commit started a build. */
static gboolean is_one_of_candidates(const Trial *trial, Finding *finding)
{
    const Sighting *suspect = trial->suspect;
    const Commit *merge = suspect->pull->commit;
    if (suspect->candidates) {
        finding->count = suspect->singled_out ? (int)suspect->candidates->len : 0;
    } else if (merge && merge->position) {
        finding->count = 1;
        const Episode *episode = report_episode(suspect->reports->pdata[0], suspect->cause->id);
        EACH (const BranchCommit, commit, episode->commits)
            finding->count += commit->position != merge->position &&
                              relevance_is_possible(commit->files, suspect->cause) &&
                              is_in_all_builds(commit, suspect);
    }
    return finding->count > 1;
}

static gboolean only_formats(const Trial *trial, Finding *finding)
{
    const char *title = trial->suspect->pull->title;
    return title && terms_only_formats(title) && is_one_of_candidates(trial, finding);
}

static gboolean has_other_checkout(const Trial *trial, Finding *finding)
{
    finding->text = g_strdup(trial->suspect->other_checkout);
    return finding->text != NULL;
}

#define OF(type) (1U << FINDING_##type)

/* The kinds of evidence, by what they show. */
#define IT_IS_REAL (OF(WIDE) | OF(BUILDERS_AGREE) | OF(NEXT_BUILD) | OF(NEW_BUILD_ERROR))
#define IT_IS_NEAR (OF(CHANGES_FILE) | OF(RELATED))
#define EVERYTHING G_MAXUINT

static const struct {
    FindingType type;
    guint cancels;
    Test *applies;
} rows[] = {
    {FINDING_DISOWNED, EVERYTHING, is_disowned},
    {FINDING_BEFORE_MERGE, EVERYTHING, was_reported_before_merge},
    {FINDING_CANNOT_CAUSE, EVERYTHING, cannot_cause},
    {FINDING_AFTER_DISOWNED, IT_IS_REAL, follows_disowned},
    {FINDING_RED_WITHOUT, IT_IS_REAL | IT_IS_NEAR, is_red_without},
    {FINDING_SEEN_WITHOUT, IT_IS_REAL | OF(RELATED), was_seen_without},
    {FINDING_KNOWN_CRASH, IT_IS_REAL | OF(RELATED), is_known_crash},
    {FINDING_BLAMED_ELSEWHERE, IT_IS_REAL | IT_IS_NEAR, is_blamed_elsewhere},
    {FINDING_NO_EFFECT, IT_IS_REAL | IT_IS_NEAR, has_no_effect},
    {FINDING_ONLY_FORMATS, IT_IS_REAL | IT_IS_NEAR, only_formats},
    {FINDING_PASSED_NEXT, IT_IS_REAL | OF(RELATED) | OF(RELANDS), went_away},
    {FINDING_CAME_AND_WENT, IT_IS_REAL | IT_IS_NEAR | OF(CURED), may_be_chance},
    {FINDING_ONE_WORKER, OF(BUILDERS_AGREE), has_one_worker},
    {FINDING_ONE_OF_CANDIDATES, IT_IS_REAL, is_one_of_candidates},
    {FINDING_OTHER_CHECKOUT, IT_IS_REAL | OF(CURED), has_other_checkout},
};

gboolean veto_clears(const Trial *trial)
{
    if (trial->suspect->naming) /* whoever has bisected it knows better than our rules */
        return veto_is_disowned(trial);
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++)
        if (rows[i].cancels == EVERYTHING && trial_test(trial, rows[i].applies, rows[i].type, NULL))
            return TRUE;
    return FALSE;
}

gboolean veto_cancels(const Trial *trial, FindingType evidence)
{
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++)
        if (rows[i].cancels != EVERYTHING && rows[i].cancels & 1U << evidence &&
            trial_test(trial, rows[i].applies, rows[i].type, NULL))
            return TRUE;
    return FALSE;
}

void veto_add_all(const Trial *trial, GPtrArray *findings)
{
    /* Once a suspect is cleared, the rest says nothing more. */
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++)
        if (trial_test(trial, rows[i].applies, rows[i].type, findings) &&
            rows[i].cancels == EVERYTHING)
            return;
}
