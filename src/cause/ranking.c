#include "cause/ranking.h"

#include "base/list.h"
#include "base/text.h"
#include "cause/path.h"

#include <string.h>

/* The first tier is the best. OUTSIDE means outside any failed test or target. */
typedef enum {
    TIER_CUSTOM,
    TIER_DISK,
    TIER_FAILED, /* a rule explains a failed test or target */
    /* This comes after TIER_FAILED, because calling a real breakage machine trouble is worse. */
    TIER_MACHINE,
    TIER_STEP_TIMEOUT,
    TIER_UNCLEAR_TEST, /* the log has the test's output, but no rule explains it */
    TIER_OUTSIDE,      /* a rule for a known tool matched */
    TIER_GUESSED_TARGET,
    TIER_OUTSIDE_MESSAGE, /* a plain "error:", which the step may well have survived */
    TIER_LISTED_TEST,
    TIER_OUTSIDE_GUESS,
    TIER_UNKNOWN_TARGET,
} RankingTier;

typedef struct {
    Cause *cause;
    RankingTier tier;
    guint step; /* later steps often fail because an earlier one did */
    char *job;  /* sorts jobs that ran in parallel; NULL keeps the log's order */
    gboolean tolerated;
} RankedCause;

struct CauseRanking {
    GPtrArray *entries;    /* RankedCause *, sorted */
    GHashTable *explained; /* test names */
    char *step;
    guint steps;
};

static void entry_free(RankedCause *entry)
{
    g_clear_pointer(&entry->cause, cause_free);
    g_free(entry->job);
    g_free(entry);
}

CauseRanking *ranking_new(void)
{
    CauseRanking *ranking = g_new0(CauseRanking, 1);
    ranking->entries = list_new(entry_free);
    ranking->explained = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return ranking;
}

void ranking_free(CauseRanking *ranking)
{
    g_ptr_array_unref(ranking->entries);
    g_hash_table_unref(ranking->explained);
    g_free(ranking->step);
    g_free(ranking);
}

static RankingTier tier_of(const LogBlock *block, const Candidate *candidate)
{
    const Cause *cause = candidate->cause;
    if (candidate->rank >= RANK_DISK)
        return candidate->rank == RANK_CUSTOM ? TIER_CUSTOM : TIER_DISK;
    if (cause->kind == KIND_TIMEOUT && !cause->test)
        return TIER_STEP_TIMEOUT;
    /* An executable is missing because of some error in the build. */
    if (block->outcome == OUTCOME_NOT_BUILT)
        return TIER_LISTED_TEST;
    if (candidate->rank > RANK_GUESS && (block_has_failed(block) || cause->test))
        return cause->kind == KIND_INFRA ? TIER_MACHINE : TIER_FAILED;
    if (candidate->rank > RANK_GUESS)
        return candidate->rank == RANK_MESSAGE ? TIER_OUTSIDE_MESSAGE : TIER_OUTSIDE;
    if (block->lit_test)
        return block->listed_only ? TIER_LISTED_TEST : TIER_UNCLEAR_TEST;
    if (cause->kind == KIND_UNKNOWN)
        return TIER_UNKNOWN_TARGET;
    /* make does not keep the output of its jobs apart. */
    return block->target && !block->under_make ? TIER_GUESSED_TARGET : TIER_OUTSIDE_GUESS;
}

static char *job_of(const LogBlock *block, const Cause *cause)
{
    if (!block_has_failed(block))
        return NULL;
    /* A build error is the same in whichever target shows it, and shards differ by builder. */
    if (cause_is_build_error(cause) || (block->lit_test && block->unit_test))
        return g_strdup(block->program ? path_name(block->program) : cause->signature);
    return g_strdup(block->lit_test ? block->lit_test : block->target);
}

static int compare_entries(gconstpointer first, gconstpointer second)
{
    const RankedCause *a = first, *b = second;
    int order = COMPARE(a->tolerated, b->tolerated);
    if (order == 0)
        order = COMPARE(a->tier, b->tier);
    if (order == 0)
        order = COMPARE(a->step, b->step);
    if (order == 0 && a->job && b->job)
        order = COMPARE(cause_is_build_error(b->cause), cause_is_build_error(a->cause));
    return order != 0 ? order : g_strcmp0(a->job, b->job);
}

static RankedCause *find_duplicate(const CauseRanking *ranking, const Cause *cause)
{
    EACH (RankedCause, entry, ranking->entries)
        if (strcmp(entry->cause->signature, cause->signature) == 0)
            return entry;
    return NULL;
}

gboolean ranking_explains(const CauseRanking *ranking, const char *test)
{
    return test && g_hash_table_contains(ranking->explained, test);
}

void ranking_add(CauseRanking *ranking, Candidate *candidate)
{
    const LogBlock *block = candidate->block;
    if (g_strcmp0(ranking->step, block->step) != 0) {
        text_replace(&ranking->step, g_strdup(block->step));
        ranking->steps++;
    }
    const char *tests[] = {block->lit_test, candidate->cause->test};
    for (gsize i = 0; i < G_N_ELEMENTS(tests); i++)
        if (tests[i] && candidate->cause->kind != KIND_UNKNOWN)
            g_hash_table_add(ranking->explained, g_strdup(tests[i]));

    RankingTier tier = tier_of(block, candidate);
    RankedCause *entry = find_duplicate(ranking, candidate->cause);
    if (entry && !entry->tolerated && tier >= entry->tier) {
        /* The step "annotate" runs all others, and so repeats the one that failed. */
        if (g_strcmp0(entry->cause->step, "annotate") == 0)
            text_replace(&entry->cause->step, g_strdup(block->step));
        return;
    }
    if (entry)
        g_ptr_array_remove(ranking->entries, entry);

    entry = g_new(RankedCause, 1);
    char *job = job_of(block, candidate->cause);
    *entry = (RankedCause){g_steal_pointer(&candidate->cause), tier, ranking->steps, job, FALSE};
    g_ptr_array_add(ranking->entries, entry);
    list_sort(ranking->entries, compare_entries);
    if (ranking->entries->len > RANKING_MAX_CAUSES)
        g_ptr_array_set_size(ranking->entries, RANKING_MAX_CAUSES);
}

void ranking_tolerate_step(CauseRanking *ranking, const char *step)
{
    if (g_strcmp0(ranking->step, step) != 0)
        return;
    EACH (RankedCause, entry, ranking->entries)
        entry->tolerated |= entry->step == ranking->steps;
    list_sort(ranking->entries, compare_entries);
}

/* A doubtful cause is shown only if there is no other, and a tolerated one only among its like. */
static gboolean is_shown_beside(const RankedCause *entry, const RankedCause *winner)
{
    return entry->tolerated == winner->tolerated &&
           (entry->tier <= TIER_OUTSIDE || entry->tier == TIER_LISTED_TEST);
}

GPtrArray *ranking_finish(CauseRanking *ranking)
{
    GPtrArray *causes = list_new(cause_free);
    const RankedCause *winner = NULL;
    EACH (RankedCause, entry, ranking->entries) {
        if (entry->cause->kind == KIND_UNKNOWN && ranking_explains(ranking, entry->cause->test))
            continue;
        winner = winner ? winner : entry;
        if (entry == winner || is_shown_beside(entry, winner))
            g_ptr_array_add(causes, g_steal_pointer(&entry->cause));
    }
    return causes;
}
