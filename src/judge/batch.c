#include "judge/batch.h"

#include "base/list.h"
#include "judge/relevance.h"
#include "judge/sighting.h"

#include <math.h>

/* Among so few commits, weak evidence is worth telling, and a revert is no coincidence. */
#define SMALL_BATCH 10

/* The lead in score that puts a commit well ahead. More commits give chance more tries. */
#define LEAD_LEAST 1.0
#define LEAD_PER_LOG_COMMITS 0.75

/* Reports that one commit can explain. */
typedef struct {
    Sighting *sighting;
    GPtrArray *commits; /* const BranchCommit *, oldest first; NULL if the sighting has a PR */
} Cluster;

static void cluster_free(Cluster *cluster)
{
    g_clear_pointer(&cluster->commits, g_ptr_array_unref);
    g_free(cluster);
}

static gboolean has_commit_within(const GPtrArray *commits, gint64 after, gint64 last)
{
    EACH (const Commit, commit, commits)
        if (commit->position > after && commit_is_in_build(commit, last))
            return TRUE;
    return FALSE;
}

/* NULL for the many commits that nothing refers to, which saves reading their PRs. */
static const Pull *mentioned_pull(Evidence *evidence, const Report *report,
                                  const BranchCommit *commit)
{
    return commit->is_mentioned ? evidence->pull_of_commit(evidence, report, commit) : NULL;
}

/* A commit is cleared by a build that fails although it has the commit's revert. */
static gboolean is_cleared(const Pull *pull, const Report *report, const Cause *cause)
{
    const PullOutcome *outcome = pull ? &pull->outcome : NULL;
    gint64 last = report_last_failing(report, cause->id);
    return outcome && (has_commit_within(outcome->reverts, 0, report->position) ||
                       (has_commit_within(outcome->reverts, 0, last) &&
                        !has_commit_within(outcome->relands, 0, last)));
}

static Cluster *cluster_of_batch(Evidence *evidence, const Report *report, const char *id)
{
    const Cause *cause = report_cause(report, id);
    Cluster *cluster = g_new(Cluster, 1);
    *cluster = (Cluster){sighting_new(evidence->pull_of_report(evidence, report), report, cause),
                         g_ptr_array_new()};
    EACH (BranchCommit, commit, report_episode(report, id)->commits)
        if (relevance_is_possible(commit->files, cause) &&
            !is_cleared(mentioned_pull(evidence, report, commit), report, cause))
            g_ptr_array_add(cluster->commits, commit);
    return cluster;
}

static gint64 position_at(const GPtrArray *commits, guint index)
{
    return ((const BranchCommit *)commits->pdata[index])->position;
}

/* Returns those of `commits` that can explain `cluster` too, or NULL if there are none. */
static GPtrArray *shared_commits(const GPtrArray *commits, const Cluster *cluster)
{
    const Commit *merge = cluster->sighting->pull->commit;
    const GPtrArray *theirs = cluster->commits;
    if (!commits->len || (theirs ? !theirs->len : !merge))
        return NULL;
    gint64 first = theirs ? position_at(theirs, 0) : merge->position;
    gint64 last = theirs ? position_at(theirs, theirs->len - 1) : merge->position;
    if (first > position_at(commits, commits->len - 1) || last < position_at(commits, 0))
        return NULL;
    g_autoptr(GPtrArray) shared = g_ptr_array_new();
    EACH (BranchCommit, commit, commits)
        if (theirs ? g_ptr_array_find((GPtrArray *)theirs, commit, NULL)
                   : commit->position == first)
            g_ptr_array_add(shared, commit);
    return shared->len ? g_steal_pointer(&shared) : NULL;
}

/* Whether each builder of `passed` recovered at once, on code that `failed` still fails with. */
static gboolean passed_before(const Sighting *passed, const Sighting *failed)
{
    EACH (const Report, report, passed->reports) {
        const Episode *episode = report_episode(report, passed->cause->id);
        if (!episode->recovery.next_passed || !episode->green_position ||
            episode->green_position > failed->last_position)
            return FALSE;
    }
    return passed->pull->related->len == 0;
}

static gboolean changes_failing_file(const GPtrArray *commits, const Cause *cause)
{
    EACH (const BranchCommit, commit, commits)
        if (cause_file_among(cause, commit->files))
            return TRUE;
    return FALSE;
}

/* One other report may be a coincidence, so it does not outweigh evidence against it. */
static gboolean may_join(const Cluster *batch, const Cluster *cluster, const GPtrArray *shared)
{
    const Sighting *ours = batch->sighting, *theirs = cluster->sighting;
    return theirs->reports->len > 1 || changes_failing_file(shared, ours->cause) ||
           !(passed_before(ours, theirs) || passed_before(theirs, ours) ||
             changes_failing_file(batch->commits, ours->cause));
}

/* A PR's report on which the others only echo has more builders, or came first. */
static gboolean is_better_cluster(const Cluster *cluster, const Cluster *best)
{
    const Sighting *a = cluster->sighting, *b = best->sighting;
    if ((a->changed_file != NULL) != (b->changed_file != NULL))
        return a->changed_file != NULL;
    return a->builders > b->builders;
}

/* Returns whether `batch` found one of `clusters` to join. */
static gboolean join(const Cluster *batch, const GPtrArray *clusters)
{
    Cluster *best = NULL;
    g_autoptr(GPtrArray) left = NULL;
    EACH (Cluster, cluster, clusters) {
        g_autoptr(GPtrArray) shared = shared_commits(batch->commits, cluster);
        if (!shared || !may_join(batch, cluster, shared) ||
            (best && !is_better_cluster(cluster, best)))
            continue;
        best = cluster;
        g_clear_pointer(&left, g_ptr_array_unref);
        left = g_steal_pointer(&shared);
    }
    if (!best)
        return FALSE;
    sighting_add(best->sighting, batch->sighting->reports->pdata[0]);
    if (best->commits) {
        g_ptr_array_unref(best->commits);
        best->commits = g_steal_pointer(&left);
    }
    return TRUE;
}

/* One candidate of a sighting. */
typedef struct {
    const Sighting *sighting;
    const BranchCommit *commit;
    const Pull *pull; /* as mentioned_pull gives it */
    gconstpointer data;
} Trial;

static void choose(Evidence *evidence, Sighting *sighting, const BranchCommit *commit, Singling how)
{
    sighting->singled_out = commit;
    sighting->singling = how;
    sighting->pull = evidence->pull_of_commit(evidence, sighting->reports->pdata[0], commit);
    sighting->changed_file = cause_file_among(sighting->cause, commit->files);
}

/* Singles out the only candidate that passes `test`. Returns whether any passes. */
static gboolean single_out(Evidence *evidence, Sighting *sighting, Singling how,
                           gboolean (*test)(const Trial *trial), gconstpointer data)
{
    const BranchCommit *found = NULL;
    EACH (const BranchCommit, commit, sighting->candidates) {
        const Pull *pull = mentioned_pull(evidence, sighting->reports->pdata[0], commit);
        if (!test(&(Trial){sighting, commit, pull, data}))
            continue;
        if (found)
            return TRUE;
        found = commit;
    }
    if (found)
        choose(evidence, sighting, found, how);
    return found != NULL;
}

static gboolean changes_file(const Trial *trial)
{
    return cause_file_among(trial->sighting->cause, trial->commit->files) != NULL;
}

/* `data` holds all sightings. */
static gboolean relands_sighting(const Trial *trial)
{
    if (trial->pull && commit_is_undoing(trial->pull->commit))
        EACH (const Sighting, earlier, (const GPtrArray *)trial->data)
            if (g_ptr_array_find(earlier->pull->outcome.relands, trial->pull->commit, NULL))
                return TRUE;
    return FALSE;
}

static gboolean any_links(const GPtrArray *commits, const Report *report)
{
    g_autofree char *key = commits->len ? commit_build_key(report->url) : NULL;
    EACH (const Commit, commit, commits)
        if (key && (list_has_string(commit->intent.mentions, key) ||
                    list_has_string(commit->intent.body_targets, key)))
            return TRUE;
    return FALSE;
}

static gboolean is_linked(const Trial *trial)
{
    const PullOutcome *outcome = trial->pull ? &trial->pull->outcome : NULL;
    EACH (const Report, report, trial->sighting->reports)
        if (g_ptr_array_find(report->linked_from, GINT_TO_POINTER(trial->commit->pr), NULL) ||
            (outcome && (any_links(outcome->reverts, report) || any_links(outcome->fixes, report))))
            return TRUE;
    return FALSE;
}

static gboolean changes_file_and_is_linked(const Trial *trial)
{
    return changes_file(trial) && is_linked(trial);
}

static void single_out_plainly(Evidence *evidence, Sighting *sighting, const GPtrArray *sightings)
{
    if (sighting->candidates->len == 1)
        choose(evidence, sighting, sighting->candidates->pdata[0], SINGLED_AS_LAST);
    else if (!single_out(evidence, sighting, SINGLED_BY_LINK, changes_file_and_is_linked, NULL) &&
             !single_out(evidence, sighting, SINGLED_BY_FILE, changes_file, NULL) &&
             !single_out(evidence, sighting, SINGLED_BY_LINK, is_linked, NULL))
        single_out(evidence, sighting, SINGLED_AS_RELAND, relands_sighting, sightings);
}

static int compare_sizes(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const Cluster *)a)->commits->len, ((const Cluster *)b)->commits->len);
}

void batch_add_sightings(Evidence *evidence, const char *id, const GPtrArray *reports,
                         GPtrArray *sightings)
{
    g_autoptr(GPtrArray) batches = g_ptr_array_new();
    EACH (const Report, report, reports)
        if (report_is_batch(report))
            g_ptr_array_add(batches, cluster_of_batch(evidence, report, id));
    if (!batches->len)
        return;
    g_autoptr(GPtrArray) clusters = list_new(cluster_free);
    EACH (Sighting, sighting, sightings)
        g_ptr_array_add(clusters, g_memdup2(&(Cluster){sighting, NULL}, sizeof(Cluster)));
    /* The smallest say most about where the fault is. */
    list_sort(batches, compare_sizes);
    EACH (Cluster, batch, batches) {
        if (join(batch, clusters)) {
            incident_sighting_free(batch->sighting);
            cluster_free(batch);
        } else {
            g_ptr_array_add(clusters, batch);
            g_ptr_array_add(sightings, batch->sighting);
        }
    }
    EACH (Cluster, cluster, clusters) {
        cluster->sighting->has_only_batches = cluster->commits != NULL;
        cluster->sighting->candidates = g_steal_pointer(&cluster->commits);
    }
    list_sort(sightings, incident_compare_sightings);
    EACH (Sighting, sighting, sightings)
        if (sighting->candidates)
            single_out_plainly(evidence, sighting, sightings);
}

/* Whether the builders that have passed did so first with the commit's revert or fix. `data` is the
 * ranking. */
static gboolean is_cured(const Trial *trial)
{
    const Sighting *sighting = trial->sighting;
    const PullOutcome *outcome = trial->pull ? &trial->pull->outcome : NULL;
    gint64 green = 0;
    EACH (const Report, report, sighting->reports) {
        gint64 position = report_episode(report, sighting->cause->id)->green_position;
        green = position ? MIN(green ? green : G_MAXINT64, position) : green;
    }
    if (!outcome || !(has_commit_within(outcome->reverts, sighting->last_position, green) ||
                      has_commit_within(outcome->fixes, sighting->last_position, green)))
        return FALSE;
    /* Many commits hold one that is reverted for another reason. */
    EACH (const RankedCommit, ranked, (const GPtrArray *)trial->data)
        if (ranked->commit == trial->commit && ranked->relation->stands_out)
            return TRUE;
    return sighting->candidates->len <= SMALL_BATCH || sighting->repeats || sighting->builders > 1;
}

static gboolean is_well_ahead(const GPtrArray *ranking, guint candidates)
{
    const RankedCommit *first = ranking->pdata[0], *second = ranking->pdata[1];
    return first->relation->stands_out && first->relation->score - second->relation->score >=
                                              LEAD_LEAST + LEAD_PER_LOG_COMMITS * log(candidates);
}

static gboolean is_worth_naming(const Sighting *sighting, const RankedCommit *ranked)
{
    guint count = sighting->candidates->len;
    gboolean shows_why = sighting->cause->kind != KIND_UNKNOWN || sighting->cause->test;
    return count <= SIGHTING_SUSPECTS || (count <= SMALL_BATCH && shows_why) ||
           ranked->relation->type > RELATION_PROJECT;
}

void batch_use_ranking(Evidence *evidence, Sighting *sighting)
{
    if (!incident_is_undecided(sighting) || sighting->candidates->len < 2)
        return;
    const GPtrArray *ranking = evidence->ranking(evidence, sighting);
    if (ranking->len < 2) /* the store has failed */
        return;
    single_out(evidence, sighting, SINGLED_BY_CURE, is_cured, ranking);
    if (!sighting->singled_out && is_well_ahead(ranking, sighting->candidates->len)) {
        const RankedCommit *first = ranking->pdata[0];
        choose(evidence, sighting, first->commit, SINGLED_BY_RANK);
        sighting->relation = first->relation;
    }
    for (guint i = 0; !sighting->singled_out && i < MIN(ranking->len, SIGHTING_SUSPECTS); i++) {
        const RankedCommit *ranked = ranking->pdata[i];
        if (!is_worth_naming(sighting, ranked))
            continue;
        Suspect suspect = {
            evidence->pull_of_commit(evidence, sighting->reports->pdata[0], ranked->commit),
            relation_copy(ranked->relation)};
        g_ptr_array_add(sighting->suspects, g_memdup2(&suspect, sizeof suspect));
    }
}
