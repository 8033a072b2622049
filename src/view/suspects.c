#include "view/suspects.h"

#include "base/error.h"
#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "judge/relevance.h"
#include "store/changes.h"
#include "store/commit_history.h"
#include "store/commits.h"
#include "store/pulls.h"
#include "view/phrase.h"
#include "view/reason.h"

#include <string.h>

#define CACHED_COMMITS (3 * RELEVANCE_RECENT)
#define TITLE_CHARS 80
#define STRING_BLOCK_BYTES 65536

struct SuspectScorer {
    Store *store;
    GStringChunk *strings;
    GHashTable *terms; /* a SHA to its ChangeTerms */
};

SuspectScorer *suspects_scorer_new(Store *store)
{
    SuspectScorer *scorer = g_new(SuspectScorer, 1);
    *scorer = (SuspectScorer){
        store, g_string_chunk_new(STRING_BLOCK_BYTES),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)terms_change_free)};
    return scorer;
}

void suspects_scorer_free(SuspectScorer *scorer)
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

/* Sets the relation of each of `suspects` (Suspect *), from the commits before `until`. */
static void score_all(SuspectScorer *scorer, const GPtrArray *suspects, const Cause *cause,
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
    EACH (Suspect, suspect, suspects) {
        ChangeTerms *terms = terms_of_change(suspect->commit, scorer->strings);
        suspect->relation = relevance_score(of_cause, suspect->commit, terms);
        terms_change_free(terms);
    }
}

Relation *suspects_score_pull(SuspectScorer *scorer, const Pull *pull, const Cause *cause,
                              gint64 reported)
{
    Commit known = {.time = reported,
                    .author = pull->author->name,
                    .title = pull->title ? pull->title : "",
                    .message = pull->message ? pull->message : "",
                    .files = pull->files};
    Suspect suspect = {.commit = pull->commit ? (Commit *)pull->commit : &known};
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, &suspect);
    /* The stored commits say nothing about another repository. */
    score_all(scorer, alone, cause, pull->repository ? 0 : suspect.commit->time);
    return suspect.relation;
}

static void suspect_free(Suspect *suspect)
{
    commit_free(suspect->commit);
    relation_free(suspect->relation);
    person_free(suspect->author);
    g_free(suspect);
}

static Suspect *suspect_new(Store *store, Commit *commit)
{
    Suspect *suspect = g_new(Suspect, 1);
    *suspect = (Suspect){commit, NULL, person_new(commit->author, NULL, NULL)};
    g_auto(PullRecords) records = pulls_get(store, NULL, commit->pr ? commit->pr : -1);
    EACH (const PullFacts, facts, records.facts)
        if (facts->origin != ORIGIN_UPDATED)
            person_complete(suspect->author, facts->author);
    g_autoptr(Person) known = changes_author(store, commit);
    person_complete(suspect->author, known);
    return suspect;
}

static int compare_suspects(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const Suspect *)b)->relation->score, ((const Suspect *)a)->relation->score);
}

GPtrArray *suspects_rank(SuspectScorer *scorer, const GPtrArray *shas, const Cause *cause)
{
    GPtrArray *suspects = list_new(suspect_free);
    EACH (const char, sha, shas) {
        Commit *commit = commits_get(scorer->store, sha);
        if (commit)
            g_ptr_array_add(suspects, suspect_new(scorer->store, commit));
    }
    if (suspects->len)
        score_all(scorer, suspects, cause, ((const Suspect *)suspects->pdata[0])->commit->time);
    list_sort(suspects, compare_suspects);
    return suspects;
}

static void ranked_free(RankedCommit *ranked)
{
    relation_free(ranked->relation);
    g_free(ranked);
}

static int compare_ranked(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const RankedCommit *)b)->relation->score,
                   ((const RankedCommit *)a)->relation->score);
}

GPtrArray *suspects_rank_branch(SuspectScorer *scorer, const GPtrArray *commits, const Cause *cause)
{
    g_autoptr(GPtrArray) suspects = list_new(g_free);
    EACH (const BranchCommit, commit, commits) {
        Suspect suspect = {.commit = commits_get(scorer->store, commit->sha)};
        if (suspect.commit)
            g_ptr_array_add(suspects, g_memdup2(&suspect, sizeof suspect));
    }
    score_all(scorer, suspects, cause, ((const BranchCommit *)commits->pdata[0])->time);
    GPtrArray *ranking = list_new(ranked_free);
    for (guint i = 0; i < suspects->len; i++) {
        const Suspect *suspect = suspects->pdata[i];
        RankedCommit ranked = {commits->pdata[i], suspect->relation};
        g_ptr_array_add(ranking, g_memdup2(&ranked, sizeof ranked));
        commit_free(suspect->commit);
    }
    list_sort(ranking, compare_ranked);
    return ranking;
}

cJSON *suspects_json(const GPtrArray *suspects, guint most)
{
    cJSON *all = cJSON_CreateArray();
    for (guint i = 0; i < MIN(suspects->len, most); i++) {
        const Suspect *suspect = suspects->pdata[i];
        cJSON *object = json_append_object(all);
        json_put_known_number(object, "pr", suspect->commit->pr);
        json_put_text(object, "commit", suspect->commit->sha);
        json_take_text(object, "short_commit", g_strndup(suspect->commit->sha, PHRASE_SHA_DIGITS));
        json_put_text(object, "title", suspect->commit->title);
        cJSON *author = json_put_object(object, "author");
        json_put_text(author, "name", suspect->author->name);
        json_put_text(author, "login", suspect->author->login);
        json_take_text(object, "reason", phrase_sentence(reason_of_relation(suspect->relation)));
        json_put_flag(object, "stands_out", suspect->relation->stands_out);
    }
    return all;
}

void suspects_put(cJSON *object, const TimeFormat *clock, const Sighting *sighting)
{
    cJSON *all = json_put_array(object, "suspects");
    EACH (const RankedCommit, ranked, sighting->suspects) {
        const Pull *pull = ranked->commit->pull;
        cJSON *suspect = json_append_object(all);
        json_take_text(suspect, "label", phrase_pull(pull));
        json_put_text(suspect, "url", pull->url);
        json_take_text(suspect, "title", text_truncate(pull->title, TITLE_CHARS));
        json_put_text(suspect, "author", person_label(pull->author));
        json_take_text(suspect, "reason", reason_of_suspect(ranked));
        json_take_text(suspect, "resolution", phrase_resolution(clock, pull));
    }
}

GPtrArray *suspects_read_range(Store *store, const char *range, GError **error)
{
    static Pattern two_commits =
        PATTERN("(?i)^\\s*([0-9a-f]{7,40})\\.\\.\\.?([0-9a-f]{7,40})\\s*$");
    g_autofree char *first = pattern_capture(&two_commits, range, 1);
    g_autofree char *last = pattern_capture(&two_commits, range, 2);
    if (!first) {
        error_set(error, ERROR_USAGE,
                  "--commits \"%s\" is not GOOD..BAD, with 7 to 40 digits of each commit's SHA",
                  range);
        return NULL;
    }
    g_autofree char *good = commit_history_find(store, first, error);
    g_autofree char *bad = good ? commit_history_find(store, last, error) : NULL;
    g_autoptr(GPtrArray) shas = bad ? commit_history_between(store, good, bad) : NULL;
    if (shas && shas->len == 0) {
        error_set(error, ERROR_USAGE,
                  "commit %s does not come after %s; write the last good commit first", last,
                  first);
        return NULL;
    }
    return g_steal_pointer(&shas);
}
