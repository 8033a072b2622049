#include "judge/weigh.h"

#include "base/list.h"
#include "judge/sighting.h"
#include "judge/veto.h"

/* Among so few commits, a revert just before the next pass is no coincidence. */
#define FEW_CANDIDATES 10

static gboolean is_named(const Trial *trial, Finding *finding)
{
    const Note *note = trial->suspect->naming;
    finding->text = note ? g_strdup(note->by) : NULL;
    return note != NULL;
}

static gboolean changes_file(const Trial *trial, Finding *finding)
{
    finding->text = g_strdup(trial->suspect->changed_file);
    return finding->text != NULL;
}

static gboolean relands(const Trial *trial, Finding *finding)
{
    const Pull *first_try = trial->suspect->first_try;
    finding->text = first_try ? pull_name(first_try) : NULL;
    return first_try != NULL;
}

static int count_agreeing(const Trial *trial)
{
    g_autoptr(GPtrArray) reports = trial_witnesses(trial);
    g_autoptr(GPtrArray) builders = report_builders(reports);
    return (int)builders->len;
}

static gboolean is_wide(const Trial *trial, Finding *finding)
{
    Sighting together = *trial->suspect;
    /* Each blame mail is a sighting of its own. */
    if (trial->incident && !pull_is_change(together.pull)) {
        g_autoptr(GPtrArray) reports = trial_witnesses(trial), workers = report_workers(reports);
        together.builders = count_agreeing(trial);
        together.workers = MIN((int)workers->len, together.builders);
    }
    if (!sighting_is_wide(&together))
        return FALSE;
    finding->count = count_agreeing(trial);
    finding->text = g_strdup(together.usual_builders ? "usual" : "");
    return TRUE;
}

static gboolean any_links(const GPtrArray *commits, const Report *report)
{
    EACH (const Commit, commit, commits)
        if (commit_links_build(commit, report->build_key))
            return TRUE;
    return FALSE;
}

/* A link to a build with several causes tells candidates apart, but not which cause is theirs. */
static gboolean is_linked(const Trial *trial, G_GNUC_UNUSED Finding *finding)
{
    const Sighting *suspect = trial->suspect;
    const PullOutcome *outcome = &suspect->pull->outcome;
    EACH (const Report, report, suspect->reports)
        if ((sighting_has_rivals(suspect) || report->causes->len == 1) &&
            (any_links(outcome->reverts, report) || any_links(outcome->fixes, report)))
            return TRUE;
    return FALSE;
}

/* Whether the pass after `report` has a commit to the failing file that does not act on the
 * suspect. */
static gboolean has_other_cure(const Trial *trial, const Report *report, gint64 green)
{
    const Sighting *suspect = trial->suspect;
    const GPtrArray *commits =
        trial->evidence->commits_until_pass(trial->evidence, report, sighting_merge_time(suspect));
    EACH (const Commit, commit, commits)
        if (commit->position > suspect->last_position && commit->position <= green &&
            cause_file_among(suspect->cause, commit->files) &&
            !g_ptr_array_find(suspect->pull->related, commit, NULL))
            return TRUE;
    return FALSE;
}

/* Whether the builders that have passed did so first with the suspect's revert or fix. */
static gboolean is_cured(const Trial *trial, G_GNUC_UNUSED Finding *finding)
{
    const Sighting *suspect = trial->suspect;
    if (!sighting_has_rivals(suspect))
        return FALSE;
    gint64 green = 0;
    const Report *passed = NULL;
    EACH (const Report, report, suspect->reports) {
        gint64 position = report_episode(report, suspect->cause->id)->green_position;
        if (position && (!green || position < green)) {
            green = position;
            passed = report;
        }
    }
    const PullOutcome *outcome = &suspect->pull->outcome;
    if (!passed ||
        (!commit_any_between(outcome->reverts, suspect->last_position, green) &&
         !commit_any_between(outcome->fixes, suspect->last_position, green)) ||
        has_other_cure(trial, passed, green))
        return FALSE;
    /* Many commits hold one that is reverted for another reason. */
    return suspect->candidates->len <= FEW_CANDIDATES || suspect->repeats ||
           suspect->builders > 1 || (suspect->relation && suspect->relation->stands_out);
}

static gboolean builders_agree(const Trial *trial, Finding *finding)
{
    finding->count = trial->incident ? count_agreeing(trial) : trial->suspect->builders;
    return finding->count > 1;
}

static gboolean failed_next_build(const Trial *trial, G_GNUC_UNUSED Finding *finding)
{
    const Sighting *suspect = trial->suspect;
    if (suspect->repeats || !trial->incident || !pull_is_change(suspect->pull))
        return suspect->repeats > 0;
    EACH (const Sighting, later, trial->incident->sightings)
        if (!sighting_is_new_failure(later) && later->first > suspect->first &&
            sighting_shares_builder(later, suspect->reports))
            return TRUE;
    return FALSE;
}

static gboolean is_new_build_error(const Trial *trial, G_GNUC_UNUSED Finding *finding)
{
    return trial->incident && cause_is_build_error(trial->suspect->cause) &&
           !((const Sighting *)trial->incident->sightings->pdata[0])->seen_before;
}

/* A score that was taken only because all else was unclear does not regroup the sightings. */
static gboolean is_related(const Trial *trial, Finding *finding)
{
    const Sighting *suspect = trial->suspect;
    if (!suspect->relation || !suspect->relation->stands_out ||
        !(trial->incident || suspect->singled_by_rank))
        return FALSE;
    finding->text = relation_to_text(suspect->relation);
    return TRUE;
}

/* The strongest first, like the FindingType that is each row's index. */
static const struct {
    Test *applies;
    Support support;
} rows[] = {
    [FINDING_NAMED] = {is_named, SUPPORT_CERTAIN},
    [FINDING_CHANGES_FILE] = {changes_file, SUPPORT_CERTAIN},
    [FINDING_RELANDS] = {relands, SUPPORT_CERTAIN},
    [FINDING_WIDE] = {is_wide, SUPPORT_CERTAIN},
    [FINDING_LINKED] = {is_linked, SUPPORT_LIKELY},
    [FINDING_CURED] = {is_cured, SUPPORT_LIKELY},
    [FINDING_BUILDERS_AGREE] = {builders_agree, SUPPORT_LIKELY},
    [FINDING_NEXT_BUILD] = {failed_next_build, SUPPORT_LIKELY},
    [FINDING_NEW_BUILD_ERROR] = {is_new_build_error, SUPPORT_LIKELY},
    [FINDING_RELATED] = {is_related, SUPPORT_LIKELY},
};

#define ROWS ((int)G_N_ELEMENTS(rows))

static gboolean applies(const Trial *trial, FindingType type, GPtrArray *findings)
{
    return trial_test(trial, rows[type].applies, type, findings);
}

gboolean weigh_holds(const Trial *trial, FindingType type)
{
    return applies(trial, type, NULL) && !veto_is_disowned(trial) && !veto_cancels(trial, type);
}

Weight weigh(const Trial *trial)
{
    if (veto_clears(trial))
        return (Weight){.strength = -2, .is_cleared = TRUE};
    Weight weight = {0};
    for (int row = 0; row < ROWS; row++) {
        if (!applies(trial, row, NULL))
            continue;
        if (!veto_cancels(trial, row))
            return (Weight){rows[row].support, ROWS - row, FALSE};
        weight.strength = -1;
    }
    return weight;
}

void weigh_explain(const Trial *trial, GPtrArray *findings)
{
    for (int row = 0; row < ROWS; row++)
        applies(trial, row, findings);
    veto_add_all(trial, findings);
    Weight weight = weigh(trial);
    EACH (Finding, finding, findings)
        finding->is_detail = weight.support ? (int)finding->type != ROWS - weight.strength
                                            : finding_is_evidence(finding->type);
}
