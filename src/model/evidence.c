#include "model/evidence.h"

#include "base/list.h"

static void history_free(CauseHistory *history)
{
    g_ptr_array_unref(history->reports);
    g_free(history);
}

static guint hash_pull(gconstpointer key)
{
    const Pull *pull = key;
    return pull->number ? (guint)pull->number : g_direct_hash(pull->commit);
}

static gboolean is_same_pull(gconstpointer first, gconstpointer second)
{
    const Pull *a = first, *b = second;
    return a->number == b->number && g_strcmp0(a->repository, b->repository) == 0 &&
           (a->number || a->commit == b->commit);
}

Evidence *evidence_new(const Window *window, gint64 as_of)
{
    Evidence *evidence = g_new(Evidence, 1);
    *evidence = (Evidence){
        .window = *window,
        .as_of = as_of,
        .reports = g_ptr_array_new(),
        .background = g_hash_table_new(NULL, NULL),
        .histories =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)history_free),
        .on_pull = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .follow_ups = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .relations = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)relation_free),
        .rankings = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .builders = list_new(build_state_free),
        .branch = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)branch_commit_free),
        .set_aside = list_new(set_aside_free),
        .by_serial = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)report_free),
        .pulls = g_hash_table_new_full(hash_pull, is_same_pull, (GDestroyNotify)pull_free, NULL),
        .commits =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)commit_free),
    };
    return evidence;
}

void evidence_free(Evidence *evidence)
{
    g_ptr_array_unref(evidence->reports);
    g_hash_table_unref(evidence->background);
    g_hash_table_unref(evidence->histories);
    g_hash_table_unref(evidence->on_pull);
    g_hash_table_unref(evidence->follow_ups);
    g_hash_table_unref(evidence->relations);
    g_ptr_array_unref(evidence->set_aside);
    g_hash_table_unref(evidence->by_serial);
    g_hash_table_unref(evidence->pulls);
    g_hash_table_unref(evidence->commits);
    g_hash_table_unref(evidence->rankings);
    g_ptr_array_unref(evidence->builders);
    g_hash_table_unref(evidence->branch);
    g_free(evidence);
}

const Pull *evidence_pull(const Evidence *evidence, const Report *report)
{
    return g_hash_table_lookup(evidence->pulls,
                               &(Pull){.repository = report->repository, .number = report->pr});
}
