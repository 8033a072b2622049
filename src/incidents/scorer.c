#include "incidents/scorer.h"

#include "base/list.h"
#include "judge/relevance.h"
#include "store/commit_history.h"
#include "store/commits.h"

#define CACHED_COMMITS (3 * RELEVANCE_RECENT)
#define STRING_BLOCK_BYTES 65536

struct SuspectScorer {
    Store *store;
    GStringChunk *strings;
    GHashTable *terms; /* a SHA to its ChangeTerms */
};

SuspectScorer *scorer_new(Store *store)
{
    SuspectScorer *scorer = g_new(SuspectScorer, 1);
    *scorer = (SuspectScorer){
        store, g_string_chunk_new(STRING_BLOCK_BYTES),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)terms_change_free)};
    return scorer;
}

void scorer_free(SuspectScorer *scorer)
{
    g_hash_table_unref(scorer->terms);
    g_string_chunk_free(scorer->strings);
    g_free(scorer);
}

/* Takes `shas`. Returns const ChangeTerms *. */
static GPtrArray *load_terms(SuspectScorer *scorer, GPtrArray *shas)
{
    GPtrArray *all = g_ptr_array_sized_new(shas->len);
    EACH (const char, sha, shas) {
        ChangeTerms *terms = g_hash_table_lookup(scorer->terms, sha);
        g_autoptr(Commit) commit = terms ? NULL : commits_get(scorer->store, sha);
        if (commit) {
            terms = terms_of_change(commit, scorer->strings);
            g_hash_table_insert(scorer->terms, g_strdup(sha), terms);
        }
        if (terms)
            g_ptr_array_add(all, terms);
    }
    g_ptr_array_unref(shas);
    return all;
}

static void scored_free(Scored *scored)
{
    relation_free(scored->relation);
    g_free(scored);
}

static int compare_scored(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const Scored *)b)->relation->score, ((const Scored *)a)->relation->score);
}

GPtrArray *scorer_rank(SuspectScorer *scorer, const GPtrArray *commits, const Cause *cause,
                       gint64 until)
{
    if (g_hash_table_size(scorer->terms) > CACHED_COMMITS) {
        g_hash_table_remove_all(scorer->terms);
        g_string_chunk_clear(scorer->strings);
    }
    Store *store = scorer->store;
    g_autoptr(FailureTerms) failure = terms_of_failure(cause, scorer->strings);
    g_autofree char *folder = failure->test ? g_path_get_dirname(failure->test) : NULL;
    g_autoptr(GPtrArray) recent =
        load_terms(scorer, commit_history_before(store, until, RELEVANCE_RECENT));
    g_autoptr(GPtrArray) with_test =
        load_terms(scorer, commit_history_of_test(store, failure->project, failure->test, until,
                                                  RELEVANCE_WITH_TEST));
    g_autoptr(GPtrArray) with_folder =
        load_terms(scorer, commit_history_of_test(store, failure->project, folder, until,
                                                  RELEVANCE_WITH_FOLDER));
    g_autoptr(Scorer) of_cause =
        relevance_scorer_new(cause, failure, &(CommitHistory){recent, with_test, with_folder});
    GPtrArray *ranking = list_new(scored_free);
    EACH (const Commit, commit, commits) {
        ChangeTerms *terms = terms_of_change(commit, scorer->strings);
        Scored scored = {ranking->len, relevance_score(of_cause, commit, terms)};
        g_ptr_array_add(ranking, g_memdup2(&scored, sizeof scored));
        terms_change_free(terms);
    }
    list_sort(ranking, compare_scored);
    return ranking;
}
