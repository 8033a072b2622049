#include "judge/batch.h"

#include "base/list.h"
#include "judge/noted.h"
#include "judge/relevance.h"
#include "judge/sighting.h"
#include "judge/weigh.h"

#include <math.h>

/* Among so few commits, weak evidence is worth telling. */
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
    return outcome && (commit_any_between(outcome->reverts, 0, report->position) ||
                       (commit_any_between(outcome->reverts, 0, last) &&
                        !commit_any_between(outcome->relands, 0, last)));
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

/* Makes `commit` the sighting's suspect. */
static void choose(Sighting *sighting, const BranchCommit *commit, const Pull *pull)
{
    sighting->singled_out = commit;
    sighting->pull = pull;
    sighting->changed_file = cause_file_among(sighting->cause, commit->files);
}

static const Relation *relation_in(const GPtrArray *ranking, const BranchCommit *commit)
{
    for (guint i = 0; ranking && i < ranking->len; i++)
        if (((const RankedCommit *)ranking->pdata[i])->commit == commit)
            return ((const RankedCommit *)ranking->pdata[i])->relation;
    return NULL;
}

/* What the candidates of a sighting are told apart with. */
typedef struct {
    Evidence *evidence;
    Sighting *sighting;
    const GPtrArray *sightings; /* may be NULL, like `ranking` */
    const GPtrArray *ranking;
} Singling;

static const Pull *pull_of(const Singling *singling, const BranchCommit *commit)
{
    return singling->evidence->pull_of_commit(singling->evidence,
                                              singling->sighting->reports->pdata[0], commit);
}

/* Whether this kind of evidence would hold against `commit` as the suspect. */
static gboolean would_hold(const Singling *singling, const BranchCommit *commit, FindingType type)
{
    /* Most commits have no evidence at all, which saves reading their PRs. */
    if (type == FINDING_CHANGES_FILE ? !cause_file_among(singling->sighting->cause, commit->files)
                                     : !commit->is_mentioned)
        return FALSE;
    Sighting suspect = *singling->sighting;
    choose(&suspect, commit, pull_of(singling, commit));
    suspect.relation = relation_in(singling->ranking, commit);
    if (singling->sightings)
        suspect.first_try = sighting_first_try(&suspect, singling->sightings);
    return weigh_holds(&(Trial){singling->evidence, .suspect = &suspect}, type);
}

/* Narrows the candidates by each kind of evidence in turn, and singles out the last one left. */
static void single_out(const Singling *singling, const FindingType *types, gsize count)
{
    g_autoptr(GPtrArray) left = g_ptr_array_ref(singling->sighting->candidates);
    for (gsize i = 0; i < count && left->len > 1; i++) {
        g_autoptr(GPtrArray) fitting = g_ptr_array_new();
        EACH (BranchCommit, commit, left)
            if (would_hold(singling, commit, types[i]))
                g_ptr_array_add(fitting, commit);
        if (fitting->len) {
            g_ptr_array_unref(left);
            left = g_steal_pointer(&fitting);
        }
    }
    if (left->len != 1)
        return;
    choose(singling->sighting, left->pdata[0], pull_of(singling, left->pdata[0]));
    singling->sighting->relation = relation_in(singling->ranking, left->pdata[0]);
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
    static const FindingType plain[] = {FINDING_CHANGES_FILE, FINDING_LINKED, FINDING_RELANDS};
    EACH (Sighting, sighting, sightings)
        if (sighting->candidates)
            single_out(&(Singling){evidence, sighting, sightings, NULL}, plain,
                       G_N_ELEMENTS(plain));
}

/* Singles out the most related commit that no veto excuses, if it is well ahead of the next. */
static void single_out_by_rank(const Singling *singling)
{
    Sighting *sighting = singling->sighting;
    double lead = LEAD_LEAST + LEAD_PER_LOG_COMMITS * log(sighting->candidates->len);
    for (guint i = 0; i < singling->ranking->len; i++) {
        const RankedCommit *first = singling->ranking->pdata[i];
        const RankedCommit *next =
            i + 1 < singling->ranking->len ? singling->ranking->pdata[i + 1] : NULL;
        if (!first->relation->stands_out)
            return;
        Sighting suspect = *sighting;
        choose(&suspect, first->commit, pull_of(singling, first->commit));
        suspect.relation = first->relation;
        suspect.singled_by_rank = TRUE;
        if (!weigh_holds(&(Trial){singling->evidence, .suspect = &suspect}, FINDING_RELATED))
            continue;
        if (!next || first->relation->score - next->relation->score >= lead)
            *sighting = suspect;
        return;
    }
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
    if (!incident_is_undecided(sighting) || !sighting_has_rivals(sighting))
        return;
    const GPtrArray *ranking = evidence->ranking(evidence, sighting);
    if (ranking->len < 2) /* the store has failed */
        return;
    Singling singling = {evidence, sighting, NULL, ranking};
    single_out(&singling, &(FindingType){FINDING_CURED}, 1);
    if (!sighting->singled_out)
        single_out_by_rank(&singling);
    for (guint i = 0; !sighting->singled_out && i < MIN(ranking->len, SIGHTING_SUSPECTS); i++) {
        const RankedCommit *ranked = ranking->pdata[i];
        if (!is_worth_naming(sighting, ranked) ||
            noted_disowning(sighting->reports, sighting->cause->id,
                            pull_of(&singling, ranked->commit)))
            continue;
        Suspect suspect = {pull_of(&singling, ranked->commit), relation_copy(ranked->relation)};
        g_ptr_array_add(sighting->suspects, g_memdup2(&suspect, sizeof suspect));
    }
}
