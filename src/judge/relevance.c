#include "judge/relevance.h"

#include "base/list.h"
#include "judge/reach.h"
#include "model/llvm_tree.h"

#include <math.h>
#include <string.h>

/* The weights are per unit of the logarithm of how unlikely the evidence is by chance. */
#define WEIGHT_WORD 0.25
#define WEIGHT_TAG 0.5
#define WEIGHT_SYMBOL 0.6
#define WEIGHT_QUOTED 0.5 /* on top of WEIGHT_SYMBOL */
#define WEIGHT_WITH_TEST 0.6
#define WEIGHT_WITH_FOLDER 0.6
#define WEIGHT_TESTS_WORD 1.0
#define WEIGHT_FOLDERS_WORD 0.6
#define WEIGHT_TESTS_AUTHOR 0.75
#define WEIGHT_FOLDERS_AUTHOR 0.5
#define WEIGHT_BREADTH (-0.7) /* a change with many words shares some with any test */

#define SCORE_SAME_PROJECT 2.0
#define SCORE_CODE 1.25
#define SCORE_NO_SOURCE (-1.0)
#define SCORE_NO_EFFECT (-1.0)
#define SCORE_REVERT (-1.5) /* it returns to a state that was tested */

#define SCORE_DECISIVE 100.0

/* To stand out, a change needs this score, and at most so many of its rivals may reach its own. */
#define SCORE_LEAST 4.75
#define RIVALS 200
#define RIVALS_AS_GOOD 4

/* With no history, a term is taken to be in one of so many commits. */
#define PRIOR_COMMITS 200
#define PRIOR_COMMITS_FOR_PAIRS 20

/* How many of some commits have each term. */
typedef struct {
    GHashTable *counts;
    int commits;
} TermCounts;

struct Scorer {
    const Cause *cause;
    const FailureTerms *failure;
    TermCounts recent, with_test, with_folder;
    double bar; /* the score that a change must pass to stand out */
};

/* One piece of evidence. */
typedef struct {
    double weight;
    const char *term;
} TermWeight;

gboolean relevance_is_possible(const GPtrArray *files, const Cause *cause)
{
    EACH (const char, file, files)
        if (reach_is_possible(file, cause))
            return TRUE;
    return files->len == 0 || cause_file_among(cause, files);
}

static int count_of(const TermCounts *counts, const char *term)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(counts->counts, term));
}

static TermCounts count_terms(const GPtrArray *commits)
{
    TermCounts counts = {g_hash_table_new(NULL, NULL), (int)commits->len};
    EACH (const ChangeTerms, commit, commits) {
        const GPtrArray *lists[] = {commit->words, commit->symbols, commit->sources,
                                    commit->folders, commit->author};
        for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
            EACH (char, term, lists[i])
                g_hash_table_insert(counts.counts, term,
                                    GINT_TO_POINTER(count_of(&counts, term) + 1));
    }
    return counts;
}

/* Returns the rarest term that is in both lists, other than `except`. */
static TermWeight rarest_shared(const Scorer *scorer, const GPtrArray *ours, GPtrArray *theirs,
                                const char *except)
{
    TermWeight best = {0};
    EACH (const char, term, ours) {
        if (term == except || !g_ptr_array_find(theirs, term, NULL))
            continue;
        double rarity =
            log((scorer->recent.commits + PRIOR_COMMITS) / (count_of(&scorer->recent, term) + 1.0));
        if (rarity > best.weight ||
            (best.term && rarity == best.weight && strlen(term) > strlen(best.term)))
            best = (TermWeight){rarity, term};
    }
    return best;
}

/* Returns the term that is most clearly more frequent in `related` than in all recent commits. */
static TermWeight most_typical(const Scorer *scorer, const TermCounts *related,
                               const GPtrArray *terms)
{
    TermWeight best = {0};
    EACH (const char, term, terms) {
        double count = count_of(related, term);
        if (count == 0)
            continue;
        double usual = (count_of(&scorer->recent, term) + 2.0) /
                       (scorer->recent.commits + PRIOR_COMMITS_FOR_PAIRS);
        /* A single case counts half. */
        double weight = log(count / (related->commits + 1) / usual) * count / (count + 1);
        if (weight > best.weight)
            best = (TermWeight){weight, term};
    }
    return best;
}

/* A sum of evidence, with the piece that a reader is told of. */
typedef struct {
    double score;
    double best_weight;
    RelationType type;
    const char *term;
    const TermCounts *history;
} Tally;

static void add_evidence(Tally *tally, RelationType type, double weight, TermWeight found,
                         const TermCounts *history)
{
    weight *= found.weight;
    tally->score += weight;
    /* Weak kinds of evidence are told only if there is no other. */
    gboolean is_better = type < RELATION_TITLE_WORD || tally->type < RELATION_TITLE_WORD
                             ? type > tally->type
                             : weight > tally->best_weight;
    if (found.term && type != RELATION_NONE && is_better)
        *tally = (Tally){tally->score, weight, type, found.term, history};
}

/* A tag is one name: "[InstCombine]" is not about "inst", unless the failure has the whole tag. */
static GPtrArray *without_tag_parts(const GPtrArray *words, const FailureTerms *failure,
                                    const ChangeTerms *change)
{
    GPtrArray *kept = g_ptr_array_copy((GPtrArray *)words, NULL, NULL);
    EACH (const char, tag, change->tags)
        if (g_ptr_array_find(failure->words, tag, NULL))
            return kept;
    EACH (char, part, change->tag_parts)
        g_ptr_array_remove(kept, part);
    return kept;
}

static void add_words(Tally *tally, const Scorer *scorer, const ChangeTerms *change)
{
    const FailureTerms *failure = scorer->failure;
    g_autoptr(GPtrArray) names = without_tag_parts(failure->name_words, failure, change);
    g_autoptr(GPtrArray) words = without_tag_parts(failure->words, failure, change);
    TermWeight first = rarest_shared(scorer, names, change->words, NULL);
    TermWeight second = rarest_shared(scorer, names, change->words, first.term);
    TermWeight title = rarest_shared(scorer, words, change->title_words, NULL);
    TermWeight path = rarest_shared(scorer, words, change->path_words, NULL);
    TermWeight all = {first.weight + second.weight + title.weight + path.weight,
                      path.weight > title.weight ? path.term : title.term};
    add_evidence(tally, path.weight > title.weight ? RELATION_PATH_WORD : RELATION_TITLE_WORD,
                 WEIGHT_WORD, all, NULL);
    /* Once the folder has a history, that shows which tags belong to it. */
    add_evidence(tally, RELATION_TITLE_WORD, WEIGHT_TAG / (scorer->with_folder.commits + 1),
                 rarest_shared(scorer, failure->folders, change->tags, NULL), NULL);
    add_evidence(tally, RELATION_NAMED_IN_LOG, WEIGHT_QUOTED,
                 rarest_shared(scorer, failure->quoted, change->symbols, NULL), NULL);
    add_evidence(tally, RELATION_NAMED_IN_LOG, WEIGHT_SYMBOL,
                 rarest_shared(scorer, failure->symbols, change->symbols, NULL), NULL);
}

static void add_history(Tally *tally, const Scorer *scorer, const ChangeTerms *change)
{
    const TermCounts *test = &scorer->with_test, *folder = &scorer->with_folder;
    add_evidence(tally, RELATION_WITH_TEST, WEIGHT_WITH_TEST,
                 most_typical(scorer, test, change->sources), test);
    add_evidence(tally, RELATION_WITH_FOLDER, WEIGHT_WITH_FOLDER,
                 most_typical(scorer, folder, change->folders), folder);
    add_evidence(tally, RELATION_TESTS_WORD, WEIGHT_TESTS_WORD,
                 most_typical(scorer, test, change->words), test);
    add_evidence(tally, RELATION_NONE, WEIGHT_FOLDERS_WORD,
                 most_typical(scorer, folder, change->words), folder);
    add_evidence(tally, RELATION_AUTHOR, WEIGHT_TESTS_AUTHOR,
                 most_typical(scorer, test, change->author), test);
    add_evidence(tally, RELATION_NONE, WEIGHT_FOLDERS_AUTHOR,
                 most_typical(scorer, folder, change->author), folder);
}

static Tally tally_of(const Scorer *scorer, const ChangeTerms *change)
{
    const char *project = scorer->failure->project;
    gboolean in_project = project && g_ptr_array_find(change->projects, project, NULL);
    Tally tally = {.score = WEIGHT_BREADTH * log(change->words->len + 1)};
    /* What is not known counts against nobody. */
    tally.score += in_project || !project || !change->projects->len ? SCORE_SAME_PROJECT : 0;
    tally.score += change->changes_code ? SCORE_CODE : 0;
    tally.score += change->projects->len && !change->sources->len ? SCORE_NO_SOURCE : 0;
    tally.score += change->is_revert ? SCORE_REVERT : 0;
    tally.score += change->claims_no_effect ? SCORE_NO_EFFECT : 0;
    if (in_project && change->changes_code)
        tally = (Tally){tally.score, 0, RELATION_PROJECT, project, NULL};
    add_words(&tally, scorer, change);
    add_history(&tally, scorer, change);
    return tally;
}

static int compare_descending(gconstpointer a, gconstpointer b)
{
    return COMPARE(*(const double *)b, *(const double *)a);
}

/* The scores of the latest commits that left the test alone show what chance gives here. */
static double find_bar(const Scorer *scorer, const CommitHistory *history)
{
    const GPtrArray *recent = history->recent;
    g_autoptr(GArray) scores = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < MIN(recent->len, RIVALS); i++) {
        if (g_ptr_array_find((GPtrArray *)history->with_test, recent->pdata[i], NULL))
            continue;
        double score = tally_of(scorer, recent->pdata[i]).score;
        g_array_append_val(scores, score);
    }
    g_array_sort(scores, compare_descending);
    return scores->len > RIVALS_AS_GOOD
               ? MAX(SCORE_LEAST,
                     g_array_index(scores, double, MAX(scores->len * RIVALS_AS_GOOD / RIVALS, 1)))
               : SCORE_LEAST;
}

Scorer *relevance_scorer_new(const Cause *cause, const FailureTerms *failure,
                             const CommitHistory *history)
{
    Scorer *scorer = g_new(Scorer, 1);
    *scorer = (Scorer){cause,
                       failure,
                       count_terms(history->recent),
                       count_terms(history->with_test),
                       count_terms(history->with_folder),
                       0};
    scorer->bar = find_bar(scorer, history);
    return scorer;
}

void relevance_scorer_free(Scorer *scorer)
{
    g_hash_table_unref(scorer->recent.counts);
    g_hash_table_unref(scorer->with_test.counts);
    g_hash_table_unref(scorer->with_folder.counts);
    g_free(scorer);
}

Relation *relevance_score(const Scorer *scorer, const Commit *commit, const ChangeTerms *terms)
{
    Tally tally = tally_of(scorer, terms);
    const char *failed = cause_file_among(scorer->cause, commit->files);
    if (!failed)
        failed = reach_generator_among(commit->files, scorer->cause);
    /* Authors run the tests that they edit, so a change that is closely related in other ways goes
     * first. */
    if (failed && scorer->cause->test && llvm_below_tests(failed))
        tally = (Tally){MAX(tally.score, scorer->bar), 0, RELATION_CHANGES_FAILED, failed, NULL};
    else if (failed)
        tally = (Tally){tally.score + SCORE_DECISIVE, 0, RELATION_CHANGES_FAILED, failed, NULL};
    else if (!relevance_is_possible(commit->files, scorer->cause))
        tally = (Tally){tally.score - SCORE_DECISIVE, 0, RELATION_IMPOSSIBLE, NULL, NULL};
    Relation *relation = g_new(Relation, 1);
    *relation = (Relation){
        .score = tally.score,
        .stands_out = failed || (tally.type > RELATION_AUTHOR && tally.score > scorer->bar),
        .type = tally.type,
        .name = g_strdup(tally.term),
        .together = tally.history ? count_of(tally.history, tally.term) : 0,
        .changes = tally.history ? tally.history->commits : 0,
    };
    return relation;
}
