#include "judge/sighting.h"

#include "base/list.h"
#include "judge/resolution.h"

#include <string.h>

/* Stands in for the time from a merge to its first report, where the commit mail is missing. */
#define USUAL_REPORT_DELAY HOUR

Sighting *sighting_new(const Pull *pull, const Report *report, const Cause *cause)
{
    Sighting *sighting = incident_sighting_new(pull, cause);
    sighting_add(sighting, report);
    return sighting;
}

static gboolean has_builder(const GPtrArray *reports, const char *builder)
{
    EACH (const Report, report, reports)
        if (strcmp(report->builder, builder) == 0)
            return TRUE;
    return FALSE;
}

static gboolean has_worker(const GPtrArray *reports, const char *worker)
{
    EACH (const Report, report, reports)
        if (strcmp(report_worker(report), worker) == 0)
            return TRUE;
    return FALSE;
}

void sighting_add(Sighting *sighting, const Report *report)
{
    GPtrArray *reports = sighting->reports;
    const Cause *cause = report_cause(report, sighting->cause->id);
    gboolean is_new_builder = !has_builder(reports, report->builder);
    sighting->builders += is_new_builder;
    sighting->workers += is_new_builder && !has_worker(reports, report_worker(report));
    if (report_insert(reports, report) == 0) {
        sighting->cause = cause;
        sighting->first = report->time;
    }
    const Episode *episode = report_episode(report, cause->id);
    sighting->repeats = MAX(sighting->repeats, episode->repeats);
    /* Another repository's commit can explain the failure only if every build has one. */
    if (reports->len == 1 || !episode->other_checkout)
        sighting->other_checkout = episode->other_checkout;
    sighting->last_position = MAX(sighting->last_position, report_last_failing(report, cause->id));
}

gboolean sighting_shares_builder(const Sighting *sighting, const GPtrArray *reports)
{
    EACH (const Report, report, sighting->reports)
        if (has_builder(reports, report->builder))
            return TRUE;
    return FALSE;
}

gboolean sighting_is_new_failure(const Sighting *sighting)
{
    return pull_is_change(sighting->pull) || sighting->has_only_batches;
}

const Pull *sighting_built_pull(const Sighting *sighting)
{
    return sighting->naming ? sighting->unnamed : sighting->pull;
}

gint64 sighting_merge_time(const Sighting *sighting)
{
    const Commit *merge = sighting->pull->commit;
    return merge ? merge->time : sighting->first - USUAL_REPORT_DELAY;
}

gboolean sighting_merged_after(const Sighting *sighting, gint64 moment)
{
    return pull_is_change(sighting->pull) && sighting_merge_time(sighting) > moment;
}

gboolean sighting_merged_before(const Sighting *a, const Sighting *b)
{
    return a->pull->commit && b->pull->commit && a->pull->commit->time < b->pull->commit->time;
}

gboolean sighting_has_rivals(const Sighting *sighting)
{
    return sighting->candidates && sighting->candidates->len > 1;
}

gboolean sighting_is_wide(const Sighting *sighting)
{
    return sighting->workers >= SIGHTING_WIDE && sighting->builders > sighting->usual_builders;
}

/* The only commit in a watched build that changes the failing file, or NULL. */
static const BranchCommit *only_commit_with_file(const Report *report, const Cause *cause)
{
    const BranchCommit *found = NULL;
    EACH (const BranchCommit, commit, report_episode(report, cause->id)->commits) {
        if (!cause_file_among(cause, commit->files))
            continue;
        if (found)
            return NULL;
        found = commit;
    }
    return found;
}

const Pull *sighting_pull_of(Evidence *evidence, const Report *report, const Cause *cause)
{
    const Pull *pull = evidence->pull_of_report(evidence, report);
    const BranchCommit *other = report->pr ? only_commit_with_file(report, cause) : NULL;
    if (other && other->position != report->position)
        return evidence->pull_of_commit(evidence, report, other);
    const Commit *reland =
        pull->outcome.relands->len
            ? resolution_reland_built(pull, report, evidence->reports_on_pull(evidence, pull))
            : NULL;
    if (!reland)
        return pull;
    BranchCommit built = {.position = reland->position, .sha = reland->sha, .pr = reland->pr};
    return evidence->pull_of_commit(evidence, report, &built);
}

GPtrArray *sighting_list(Evidence *evidence, const char *id, const GPtrArray *reports)
{
    GPtrArray *sightings = g_ptr_array_new();
    g_autoptr(GHashTable) of_pull = g_hash_table_new(NULL, NULL);
    EACH (Report, report, reports) {
        if (report_is_batch(report))
            continue;
        const Cause *cause = report_cause(report, id);
        const Pull *pull = sighting_pull_of(evidence, report, cause);
        Sighting *sighting = pull_is_change(pull) ? g_hash_table_lookup(of_pull, pull) : NULL;
        if (sighting) {
            sighting_add(sighting, report);
        } else {
            sighting = sighting_new(pull, report, cause);
            g_hash_table_insert(of_pull, (gpointer)pull, sighting);
            g_ptr_array_add(sightings, sighting);
        }
        if (!sighting->changed_file)
            sighting->changed_file = cause_file_among(cause, pull->files);
    }
    return sightings;
}

gboolean sighting_passed_at_once(const Sighting *sighting)
{
    const GPtrArray *reverts = sighting->pull->outcome.reverts;
    EACH (const Report, report, sighting->reports) {
        const Recovery *recovery = report_recovery(report, sighting->cause->id);
        if (!recovery->next_passed ||
            (reverts->len && ((const Commit *)reverts->pdata[0])->time <= recovery->time))
            return FALSE;
    }
    return TRUE;
}

const Pull *sighting_first_try(const Sighting *sighting, const GPtrArray *sightings)
{
    EACH (const Sighting, other, sightings) {
        if (other->reports == sighting->reports)
            break;
        if (resolution_is_reland_of(sighting->pull, other->pull) && !sighting_passed_at_once(other))
            return other->pull;
    }
    return NULL;
}

/* Whether `other` may be a hit of a flake, and not a breakage or a late report of `sighting`. */
static gboolean may_be_flake(const Sighting *other, const Sighting *sighting)
{
    return incident_width_as_flake(other) && (ABS(other->first - sighting->first) > DAY ||
                                              sighting_shares_builder(other, sighting->reports));
}

/* `nearby` points to the first sighting that can be within reach. */
static void compare_with_others(Sighting *sighting, Sighting **nearby, Sighting **end)
{
    int widest = 0;
    for (; nearby < end && (*nearby)->first <= sighting->first + EVIDENCE_REACH; nearby++) {
        const Sighting *other = *nearby;
        if (other == sighting || !sighting_is_new_failure(other) ||
            other->flake_end != sighting->flake_end)
            continue;
        sighting->other_prs += other->pull->number != 0;
        sighting->seen_before |= other->first < sighting->first;
        /* This takes the second widest hit, because the widest may have been a real breakage. */
        if (other->builders > sighting->usual_builders && may_be_flake(other, sighting)) {
            sighting->usual_builders = MIN(other->builders, widest);
            widest = MAX(other->builders, widest);
        }
    }
}

void sighting_compare_all(const GPtrArray *sightings)
{
    Sighting **nearby = (Sighting **)sightings->pdata, **end = nearby + sightings->len;
    EACH (Sighting, sighting, sightings) {
        while ((*nearby)->first < sighting->first - EVIDENCE_REACH)
            nearby++;
        compare_with_others(sighting, nearby, end);
        sighting->first_try = sighting_first_try(sighting, sightings);
    }
}

/* Whether `other` was a short failure that had ended when `sighting` began. */
static gboolean came_and_went(const Sighting *other, const Sighting *sighting)
{
    if (other->first >= sighting->first || other->first < sighting->first - EVIDENCE_REACH ||
        other->flake_end != sighting->flake_end || !sighting_is_new_failure(other) ||
        other->changed_file || other->repeats >= SIGHTING_LASTING || sighting_is_wide(other) ||
        (other->verdict != VERDICT_RECURRING && other->pull->outcome.resolved_by))
        return FALSE;
    Health health = incident_health(other->reports, other->cause->id);
    return other->first < sighting->first - DAY ||
           (health.green == health.builders && health.green_since <= sighting->first);
}

gboolean sighting_may_be_chance(const Sighting *sighting, const GPtrArray *sightings)
{
    if (!sighting->last_position || sighting->repeats >= SIGHTING_LASTING ||
        !cause_can_be_flake(sighting->cause))
        return FALSE;
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();
    EACH (const Sighting, other, sightings)
        if (came_and_went(other, sighting))
            g_ptr_array_extend(earlier, other->reports, NULL, NULL);
    int new_builders = 0;
    EACH (const Report, report, sighting->reports)
        new_builders += !has_builder(earlier, report->builder);
    return earlier->len && new_builders <= 1;
}
