#include "judge/breakage.h"

#include "base/list.h"
#include "judge/closing.h"
#include "judge/relevance.h"
#include "judge/sighting.h"

#define CERTAIN_REPEATS 2
#define SLOWEST_BUILDER WEEK

typedef enum { SUPPORT_NONE, SUPPORT_LIKELY, SUPPORT_CERTAIN } Support;

static gboolean is_wide(const Sighting *sighting, int builders)
{
    return builders >= BREAKAGE_WIDE_BUILDERS && builders > sighting->usual_builders;
}

/* What a sighting says of its PR, apart from the incident that it may join. */
static Reason own_reason(const Sighting *sighting)
{
    if (sighting->changed_file)
        return REASON_CHANGES_FILE;
    if (sighting->first_try)
        return REASON_RELAND;
    if (!relevance_is_possible(sighting->pull->files, sighting->cause))
        return REASON_CANNOT_CAUSE;
    if (sighting->singling == SINGLED_BY_LINK || sighting->singling == SINGLED_BY_CURE)
        return sighting->singling == SINGLED_BY_LINK ? REASON_LINKED : REASON_CURED;
    if (sighting->singling == SINGLED_BY_RANK)
        return REASON_RELATED;
    if (is_wide(sighting, sighting->builders))
        return REASON_WIDER_THAN_FLAKE;
    return sighting->builders > 1 ? REASON_BUILDERS_AGREE
           : sighting->repeats    ? REASON_NEXT_BUILD
                                  : REASON_NONE;
}

static Support support_of(Reason reason)
{
    return reason <= REASON_WIDER_THAN_FLAKE ? SUPPORT_CERTAIN
           : reason < REASON_NONE            ? SUPPORT_LIKELY
                                             : SUPPORT_NONE;
}

gboolean breakage_is_certain(const Incident *incident)
{
    /* A wide or lasting failure is no flake, even if its PR cannot have caused it. */
    EACH (const Sighting, sighting, incident->sightings)
        if (is_wide(sighting, sighting->builders) || sighting->repeats >= CERTAIN_REPEATS)
            return TRUE;
    return support_of(incident->reason) == SUPPORT_CERTAIN;
}

static gboolean merged_before(const Sighting *a, const Sighting *b)
{
    return a->pull->commit && b->pull->commit && a->pull->commit->time < b->pull->commit->time;
}

/* Counts the builders that failed on the suspect's PR, or in blame mail. If the failure
 * was never seen before, the next day's builds of later commits count too. */
static int count_agreeing(const Incident *incident, const Sighting *suspect)
{
    g_autoptr(GHashTable) builders = g_hash_table_new(g_str_hash, g_str_equal);
    const Sighting *first = incident->sightings->pdata[0];
    EACH (const Sighting, other, incident->sightings) {
        gboolean is_echo = !first->seen_before && merged_before(suspect, other) &&
                           other->first <= suspect->first + DAY;
        if (other == suspect || !sighting_is_new_failure(other) || is_echo)
            EACH (const Report, report, other->reports)
                g_hash_table_add(builders, report->builder);
    }
    return (int)g_hash_table_size(builders);
}

static gboolean failed_next_build(const Incident *incident, const Sighting *suspect)
{
    EACH (const Sighting, later, incident->sightings)
        if (!sighting_is_new_failure(later) && later->first > suspect->first &&
            sighting_shares_builder(later, suspect->reports))
            return pull_is_change(suspect->pull);
    return FALSE;
}

static Reason reason_among_commits(const Incident *incident, const Sighting *suspect)
{
    Reason own = own_reason(suspect);
    if (suspect != incident->sightings->pdata[0] && sighting_merged_after(suspect, incident->first))
        return REASON_CANNOT_CAUSE;
    if (own != REASON_NONE)
        return own;
    int agreeing = count_agreeing(incident, suspect);
    if (!pull_is_change(suspect->pull) && is_wide(suspect, agreeing))
        return REASON_WIDER_THAN_FLAKE;
    if (agreeing > 1)
        return REASON_BUILDERS_AGREE;
    if (failed_next_build(incident, suspect))
        return REASON_NEXT_BUILD;
    const Sighting *first = incident->sightings->pdata[0];
    if (cause_is_build_error(suspect->cause) && !first->seen_before)
        return REASON_NEW_BUILD_ERROR;
    return suspect->relation && suspect->relation->stands_out ? REASON_RELATED : REASON_NONE;
}

/* Another repository's new commit is in the same builds, so it counts as a candidate that only
 * evidence about the change itself can outweigh. */
static Reason reason_within(const Incident *incident, const Sighting *suspect)
{
    Reason reason = reason_among_commits(incident, suspect);
    gboolean is_about_change = reason == REASON_CHANGES_FILE || reason == REASON_RELAND ||
                               reason == REASON_LINKED || reason == REASON_CURED;
    if (!suspect->other_checkout || is_about_change || reason == REASON_CANNOT_CAUSE)
        return reason;
    return suspect->relation && suspect->relation->stands_out ? REASON_RELATED
                                                              : REASON_OTHER_CHECKOUT;
}

static gboolean is_better_suspect(Evidence *evidence, const Incident *incident,
                                  const Sighting *suspect)
{
    const Sighting *lead = incident->lead;
    Reason reason = reason_within(incident, suspect);
    if (!pull_is_change(suspect->pull) || reason == REASON_CANNOT_CAUSE)
        return FALSE;
    if (!pull_is_change(lead->pull))
        return TRUE;
    /* A build contains no later commit, so the earlier PR is the culprit unless its failure may be
     * a coincidence. */
    gboolean lead_is_plausible =
        incident->reason == REASON_NONE && (!lead->seen_before || incident->closed_by);
    if (merged_before(lead, suspect) &&
        (support_of(incident->reason) ||
         (lead_is_plausible && support_of(reason) != SUPPORT_CERTAIN)))
        return FALSE;
    if (merged_before(suspect, lead) && support_of(own_reason(suspect)))
        return TRUE;
    if (reason != incident->reason)
        return reason < incident->reason;
    return suspect->builders > lead->builders ||
           (!incident->closed_by && closing_find(evidence, incident, suspect).commit);
}

static gboolean has_other_pull(const Incident *incident)
{
    EACH (const Sighting, sighting, incident->sightings)
        if (pull_is_change(sighting->pull) && sighting != incident->lead)
            return TRUE;
    return FALSE;
}

static void add_and_judge(Evidence *evidence, Incident *incident, Sighting *sighting)
{
    incident_add(incident, sighting);
    if (sighting != incident->lead && is_better_suspect(evidence, incident, sighting))
        incident->lead = sighting;
    const Sighting *lead = incident->lead;
    incident->reason = reason_within(incident, lead);
    incident->agreeing = count_agreeing(incident, lead);
    incident->verdict = support_of(incident->reason) && !incident_is_undecided(lead)
                            ? VERDICT_LIKELY
                            : VERDICT_UNCLEAR;
    Closing closing = closing_find(evidence, incident, lead);
    incident->closed_by = closing.commit;
    incident->state = closing.state;
    gboolean stands_out =
        incident->verdict == VERDICT_LIKELY || closing.commit || !has_other_pull(incident);
    incident->culprit = stands_out && pull_is_change(lead->pull) ? lead->pull : NULL;
}

/* Whether the sighting's builds are from before the closing commit, or show that it did not help.
 */
static gboolean belongs_despite_closing(const Incident *incident, const Sighting *sighting)
{
    const Commit *closing = incident->closed_by, *built = sighting->pull->commit;
    if (incident_is_undecided(sighting))
        return !commit_is_in_build(closing, sighting->last_position);
    if (built ? built->time < closing->time : sighting->first <= closing->time)
        return TRUE;
    gboolean has_own_culprit = support_of(own_reason(sighting)) == SUPPORT_CERTAIN;
    if (sighting->first > closing->time + DAY || (has_own_culprit && built != closing))
        return FALSE;
    return !built || incident->state != STATE_REVERTED;
}

/* A test can fail for two unrelated reasons on one day, so the order of the merges must fit. */
static gboolean fits_order_of_merges(const Incident *incident, const Sighting *sighting)
{
    Support own = support_of(own_reason(sighting)), theirs = support_of(incident->reason);
    if (own > theirs && (own == SUPPORT_CERTAIN || incident->lead->seen_before))
        return incident->closed_by || !sighting_merged_after(sighting, incident->first);
    return own || !theirs || !merged_before(sighting, incident->lead);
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

static gboolean was_green_before(const Incident *incident, const Sighting *sighting)
{
    Health health = incident_health(incident->reports, sighting->cause->id);
    return health.green == health.builders && health.green_since <= sighting->first;
}

static gboolean can_join(const Incident *incident, const Sighting *sighting, JoinMode mode)
{
    const Cause *cause = sighting->cause;
    gint64 gap = sighting->first - incident->last;
    if (cause_is_vague(cause) || sighting->first_try ||
        (gap > DAY && mode == JOIN_OCCASIONS && incident->verdict != VERDICT_LIKELY))
        return FALSE;
    if (mode == JOIN_BREAKAGES && !fits_ranges(incident, sighting))
        return FALSE;
    gboolean has_own_culprit = support_of(own_reason(sighting)) == SUPPORT_CERTAIN;
    if (has_own_culprit && sighting_merged_after(sighting, incident->first + DAY))
        return FALSE;
    if (sighting_shares_builder(sighting, incident->reports) &&
        !fails_without_pause(incident, sighting)) {
        gboolean passed_between = sighting_is_new_failure(sighting);
        if (gap > DAY || was_green_before(incident, sighting) ||
            (passed_between && (mode == JOIN_OCCASIONS || has_own_culprit)))
            return FALSE;
    }
    return (!incident->closed_by || belongs_despite_closing(incident, sighting)) &&
           (cause_is_build_error(cause) || fits_order_of_merges(incident, sighting));
}

/* A PR that was merged before an incident's lead is unlikely to have inherited from it. */
static int fit_of(const Incident *incident, const Sighting *sighting)
{
    return merged_before(sighting, incident->lead) ? -1 : (int)support_of(incident->reason);
}

/* Returns the best fitting of the incidents that the sighting can join, or NULL. Drops from
 * `active` those that nothing can join any more. */
static Incident *find_incident(GPtrArray *active, const Sighting *sighting, JoinMode mode)
{
    Incident *best = NULL;
    for (guint i = active->len; i-- > 0;) {
        Incident *incident = active->pdata[i];
        if (sighting->first - incident->last > SLOWEST_BUILDER)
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
    EACH (Sighting, sighting, sightings) {
        Incident *incident = find_incident(active, sighting, mode);
        if (!incident) {
            incident = incident_new();
            g_ptr_array_add(incidents, incident);
            g_ptr_array_add(active, incident);
        }
        add_and_judge(evidence, incident, sighting);
    }
    return incidents;
}

void breakage_finish(Incident *incident)
{
    const Report *first = incident->reports->pdata[0];
    g_autofree char *anchor =
        first->pr ? pull_name(((const Sighting *)incident->sightings->pdata[0])->pull)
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
        sighting->verdict =
            has_origin && sighting->pull != lead->pull ? VERDICT_INHERITED : incident->verdict;
    }
}
