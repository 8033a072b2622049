#include "judge/breakage.h"

#include "base/list.h"
#include "judge/closing.h"
#include "judge/sighting.h"
#include "judge/veto.h"
#include "judge/weigh.h"

/* A build of a commit from this long after a breakage's last report does not belong to it. */
#define LONGEST_PAUSE WEEK

gboolean breakage_is_certain(const Incident *incident)
{
    /* A wide or lasting failure is no flake, even if its PR cannot have caused it. */
    EACH (const Sighting, sighting, incident->sightings)
        if (sighting_is_wide(sighting) || sighting->repeats >= SIGHTING_LASTING)
            return TRUE;
    return incident->weight.support == SUPPORT_CERTAIN;
}

static gboolean is_better_suspect(const Trial *trial)
{
    const Incident *incident = trial->incident;
    const Sighting *lead = incident->lead, *suspect = trial->suspect;
    Weight ours = weigh(trial), theirs = incident->weight;
    if (!pull_is_change(suspect->pull) || ours.is_cleared)
        return FALSE;
    if (!pull_is_change(lead->pull))
        return TRUE;
    if (lead->naming && !theirs.is_cleared)
        return suspect->naming && note_compare(suspect->naming, lead->naming) > 0;
    if (suspect->naming)
        return TRUE;
    /* A build contains no later commit, so the earlier PR is the culprit unless its failure may be
     * a coincidence. */
    gboolean lead_is_plausible = !theirs.strength && (!lead->seen_before || incident->closed_by);
    if (sighting_merged_before(lead, suspect) &&
        (theirs.support || (lead_is_plausible && ours.support != SUPPORT_CERTAIN)))
        return FALSE;
    if (sighting_merged_before(suspect, lead) && suspect->support)
        return TRUE;
    if (ours.strength != theirs.strength)
        return ours.strength > theirs.strength;
    return suspect->builders > lead->builders ||
           (!incident->closed_by && closing_find(trial->evidence, incident, suspect).commit);
}

static gboolean has_other_pull(const Incident *incident)
{
    EACH (const Sighting, sighting, incident->sightings)
        if (pull_is_change(sighting->pull) && sighting != incident->lead)
            return TRUE;
    return FALSE;
}

static void add_and_judge(Trial trial, Incident *incident, Sighting *sighting)
{
    incident_add(incident, sighting);
    trial.incident = incident;
    trial.suspect = sighting;
    if (sighting != incident->lead && is_better_suspect(&trial))
        incident->lead = sighting;
    const Sighting *lead = trial.suspect = incident->lead;
    Closing closing = closing_find(trial.evidence, incident, lead);
    incident->closed_by = closing.commit;
    incident->state = closing.state;
    incident->weight = weigh(&trial);
    incident->verdict =
        incident->weight.support && !incident_is_undecided(lead) ? VERDICT_LIKELY : VERDICT_UNCLEAR;
    gboolean stands_out =
        veto_is_disowned(&trial)
            ? closing.state == STATE_REVERTED
            : incident->verdict == VERDICT_LIKELY || closing.commit || !has_other_pull(incident);
    incident->culprit = stands_out && pull_is_change(lead->pull) ? lead->pull : NULL;
}

/* Whether the sighting's builds are from before the closing commit, or show that it did not help.
 */
static gboolean belongs_despite_closing(const Incident *incident, const Sighting *sighting)
{
    const Commit *closing = incident->closed_by, *built = sighting_built_pull(sighting)->commit;
    if (incident_is_undecided(sighting))
        return !commit_is_in_build(closing, sighting->last_position);
    if (built ? built->time < closing->time : sighting->first <= closing->time)
        return TRUE;
    gboolean has_own_culprit = sighting->support == SUPPORT_CERTAIN;
    if (sighting->first > closing->time + DAY || (has_own_culprit && built != closing))
        return FALSE;
    return !built || incident->state != STATE_REVERTED;
}

/* A test can fail for two unrelated reasons on one day, so the order of the merges must fit. */
static gboolean fits_order_of_merges(const Incident *incident, const Sighting *sighting)
{
    Support own = sighting->support, theirs = incident->weight.support;
    if (own > theirs && (own == SUPPORT_CERTAIN || incident->lead->seen_before))
        return incident->closed_by || !sighting_merged_after(sighting, incident->first);
    return own || !theirs || !sighting_merged_before(sighting, incident->lead);
}

/* Batches that share no candidate have different faults, unless the fault does not always show. So
 * one joins only a breakage with a clear culprit that it contains. */
static gboolean fits_ranges(const Incident *incident, const Sighting *sighting)
{
    if (incident_is_undecided(incident->lead))
        return !sighting_is_new_failure(sighting);
    if (!incident_is_undecided(sighting) || !sighting_is_new_failure(incident->lead))
        return TRUE;
    const Commit *culprit = incident->lead->pull->commit;
    const Report *report = sighting->reports->pdata[0];
    return incident->verdict == VERDICT_LIKELY &&
           (!culprit || culprit->position <= report->position);
}

static gboolean is_repeated_by(const Report *report, const Report *later, const char *id)
{
    return report->position && report->position < later->position &&
           later->position <= report_last_failing(report, id);
}

/* Whether watching saw one builder fail from a report of either to one of the other. The reporter
 * takes a build for a new failure if it ends before the build before it. */
static gboolean fails_without_pause(const Incident *incident, const Sighting *sighting)
{
    const char *id = sighting->cause->id;
    EACH (const Report, ours, sighting->reports)
        EACH (const Report, theirs, incident->reports)
            if (g_str_equal(ours->builder, theirs->builder) &&
                (is_repeated_by(ours, theirs, id) || is_repeated_by(theirs, ours, id)))
                return TRUE;
    return FALSE;
}

static gboolean was_green_before(const Incident *incident, gint64 moment)
{
    Health health = incident_health(incident->reports, incident->lead->cause->id);
    return health.green == health.builders && health.green_since <= moment;
}

/* The time of the newest commit in its builds, which on a slow builder is long before its report.
 */
static gint64 built_at(const Sighting *sighting)
{
    const GPtrArray *candidates = sighting->candidates;
    if (candidates && candidates->len)
        return ((const BranchCommit *)candidates->pdata[candidates->len - 1])->time;
    const Commit *merge = sighting_built_pull(sighting)->commit;
    return merge ? merge->time : sighting->first;
}

static gboolean can_join(const Incident *incident, const Sighting *sighting, JoinMode mode)
{
    const Cause *cause = sighting->cause;
    gint64 gap = sighting->first - incident->last;
    if (cause_is_vague(cause) || sighting->first_try ||
        built_at(sighting) - incident->last > LONGEST_PAUSE ||
        (gap > DAY && mode == JOIN_OCCASIONS && incident->verdict != VERDICT_LIKELY))
        return FALSE;
    if (mode == JOIN_BREAKAGES && !fits_ranges(incident, sighting))
        return FALSE;
    if (built_at(sighting) < sighting->first && was_green_before(incident, built_at(sighting)))
        return FALSE;
    gboolean has_own_culprit = sighting->support == SUPPORT_CERTAIN;
    if (has_own_culprit && sighting_merged_after(sighting, incident->first + DAY))
        return FALSE;
    if (sighting_shares_builder(sighting, incident->reports) &&
        !fails_without_pause(incident, sighting)) {
        gboolean passed_between = sighting_is_new_failure(sighting);
        if (gap > DAY || was_green_before(incident, sighting->first) ||
            (passed_between && (mode == JOIN_OCCASIONS || has_own_culprit)))
            return FALSE;
    }
    return (!incident->closed_by || belongs_despite_closing(incident, sighting)) &&
           (cause_is_build_error(cause) || fits_order_of_merges(incident, sighting));
}

/* A PR that was merged before an incident's lead is unlikely to have inherited from it. */
static int fit_of(const Incident *incident, const Sighting *sighting)
{
    return sighting_merged_before(sighting, incident->lead) ? -1 : (int)incident->weight.support;
}

/* Returns the best fitting of the incidents that the sighting can join, or NULL. Drops from
 * `active` those that nothing can join any more. */
static Incident *find_incident(GPtrArray *active, const Sighting *sighting, JoinMode mode)
{
    Incident *best = NULL;
    for (guint i = active->len; i-- > 0;) {
        Incident *incident = active->pdata[i];
        gboolean has_origin = incident->verdict == VERDICT_LIKELY || incident->closed_by;
        if (sighting->first - incident->last > (has_origin ? EVIDENCE_REACH : LONGEST_PAUSE))
            g_ptr_array_remove_index(active, i);
        else if ((!best || fit_of(incident, sighting) > fit_of(best, sighting)) &&
                 can_join(incident, sighting, mode))
            best = incident;
    }
    return best;
}

GPtrArray *breakage_join(Evidence *evidence, const GPtrArray *sightings, JoinMode mode)
{
    GPtrArray *incidents = list_new(incident_free);
    g_autoptr(GPtrArray) active = g_ptr_array_new();
    /* Until the flakes are known, a failure elsewhere may be one of their hits. */
    Trial trial = {evidence, .sightings = mode == JOIN_BREAKAGES ? sightings : NULL};
    EACH (Sighting, sighting, sightings) {
        sighting->support = weigh(&(Trial){evidence, .suspect = sighting}).support;
        Incident *incident = find_incident(active, sighting, mode);
        if (!incident) {
            incident = incident_new();
            g_ptr_array_add(incidents, incident);
            g_ptr_array_add(active, incident);
        }
        add_and_judge(trial, incident, sighting);
    }
    return incidents;
}

/* Gives an unclear crash the culprit, and the closing, of the known crash that it repeats. */
static gboolean inherit_crash(const Trial *trial, Incident *incident)
{
    Sighting inherited = *incident->lead;
    inherited.pull = incident->verdict == VERDICT_UNCLEAR ? veto_known_culprit(trial) : NULL;
    if (!inherited.pull)
        return FALSE;
    Closing closing = closing_find(trial->evidence, incident, &inherited);
    incident->culprit = inherited.pull;
    incident->closed_by = closing.commit;
    incident->state = closing.state;
    return TRUE;
}

void breakage_finish(Evidence *evidence, const GPtrArray *sightings, Incident *incident)
{
    gboolean is_inherited =
        inherit_crash(&(Trial){evidence, incident->lead, sightings, incident}, incident);
    const Report *first = incident->reports->pdata[0];
    g_autofree char *anchor =
        first->pr ? pull_name(sighting_built_pull(incident->sightings->pdata[0]))
                  : g_strdup_printf("%s %" G_GINT64_FORMAT, first->url, first->time);
    const Sighting *lead = incident->lead;
    incident->id = incident_id(lead->cause->id, anchor);
    const GPtrArray *candidates = lead->candidates;
    incident->began = incident->first;
    if (incident->culprit && incident->culprit->commit)
        incident->began = incident->culprit->commit->time;
    else if (candidates && candidates->len)
        incident->began = ((const BranchCommit *)candidates->pdata[candidates->len - 1])->time;
    gboolean has_origin = incident->verdict == VERDICT_LIKELY || incident->closed_by;
    EACH (Sighting, sighting, incident->sightings) {
        sighting->incident = incident;
        sighting->verdict = is_inherited || (has_origin && sighting->pull != lead->pull)
                                ? VERDICT_INHERITED
                                : incident->verdict;
    }
}
