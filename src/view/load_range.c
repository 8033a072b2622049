#include "view/load_range.h"

#include "base/list.h"
#include "judge/batch.h"
#include "store/changes.h"
#include "view/load_pull.h"

static gboolean add_pull(const Context *context, Evidence *evidence, const BranchCommit *commit)
{
    if (commit->pull)
        return FALSE;
    BranchCommit *own =
        g_hash_table_lookup(evidence->branch, GSIZE_TO_POINTER((gsize)commit->position));
    own->pull = load_pull_of_commit(context, evidence, commit->pr, commit->sha);
    return own->pull != NULL;
}

static BranchCommit *load_commit(const Context *context, Evidence *evidence, gint64 position)
{
    gpointer key = GSIZE_TO_POINTER((gsize)position);
    BranchCommit *commit = g_hash_table_lookup(evidence->branch, key);
    if (commit || !(commit = changes_get(context->store, position)))
        return commit;
    g_hash_table_insert(evidence->branch, key, commit);
    if (commit->is_mentioned)
        add_pull(context, evidence, commit);
    return commit;
}

static gboolean changes_failing_file(const BranchCommit *commit, const Report *report)
{
    EACH (const Cause, cause, report->causes)
        if (cause_file_among(cause, commit->files))
            return TRUE;
    return FALSE;
}

void load_range(const Context *context, Evidence *evidence, Report *report)
{
    ReportRange *range = &report->range;
    if (!report_is_batch(report) || !report_has_range(report))
        return;
    g_autoptr(GPtrArray) projects = list_split(range->projects, ",");
    for (gint64 position = range->base + 1; position <= range->position; position++) {
        BranchCommit *commit = load_commit(context, evidence, position);
        if (!commit) { /* retention has deleted part of the range, so it proves nothing */
            g_ptr_array_set_size(range->commits, 0);
            range->base = 0;
            return;
        }
        if (position == range->position || branch_commit_concerns(commit, projects) ||
            changes_failing_file(commit, report))
            g_ptr_array_add(range->commits, commit);
    }
    g_autofree char *key = commit_build_key(report->url);
    changes_add_linking_pulls(context->store, key, report->time - EVIDENCE_REACH,
                              MIN(report->time + EVIDENCE_REACH, window_end(&evidence->window)),
                              range->linked_from);
}

gboolean load_range_suspects(const Context *context, Evidence *evidence, SuspectScorer *scorer,
                             const Sighting *sighting, gboolean with_ranking)
{
    if (sighting->singled_out)
        return add_pull(context, evidence, sighting->singled_out);
    if (!with_ranking || !batch_needs_ranking(evidence, sighting))
        return FALSE;
    GPtrArray *ranking = suspects_rank_branch(scorer, sighting->candidates, sighting->cause);
    g_hash_table_insert(evidence->rankings, (gpointer)sighting->cause, ranking);
    for (guint i = 0; i < MIN(ranking->len, SIGHTING_SUSPECTS); i++)
        add_pull(context, evidence, ((const RankedCommit *)ranking->pdata[i])->commit);
    return TRUE;
}
