#include "cause/ranking.h"

#include "base/list.h"
#include "base/text.h"
#include "cause/path.h"

#include <string.h>

/* The first tier is the best. OUTSIDE means outside any failed test or target. */
typedef enum {
    TIER_CUSTOM,
    TIER_DISK,
    TIER_REPORT, /* a sanitizer's report outside any test, after a test died without a reason */
    TIER_FAILED, /* a rule explains a failed test or target */
    /* This comes after TIER_FAILED, because calling a real breakage machine trouble is worse. */
    TIER_MACHINE,
    TIER_STEP_TIMEOUT,
    TIER_UNCLEAR_TEST, /* the log has the test's output, but no rule explains it */
    TIER_OUTSIDE,      /* a rule for a known tool matched */
    TIER_GUESSED_TARGET,
    TIER_OUTSIDE_MESSAGE, /* a plain "error:" that the scorer chose */
    TIER_LISTED_TEST,
    TIER_MACHINE_BESIDE_TEST,
    TIER_OUTSIDE_GUESS,
    TIER_SURVIVED, /* the build went on, but a parallel job may have printed this */
    TIER_UNKNOWN_TARGET,
} RankingTier;

static const char *const tier_names[] = {
    [TIER_CUSTOM] = "own rule",
    [TIER_DISK] = "full disk",
    [TIER_REPORT] = "report for a dead test",
    [TIER_FAILED] = "explained failure",
    [TIER_MACHINE] = "machine trouble",
    [TIER_STEP_TIMEOUT] = "step timeout",
    [TIER_UNCLEAR_TEST] = "unclear test",
    [TIER_OUTSIDE] = "loose error",
    [TIER_GUESSED_TARGET] = "unclear target",
    [TIER_OUTSIDE_MESSAGE] = "loose message",
    [TIER_LISTED_TEST] = "listed test",
    [TIER_OUTSIDE_GUESS] = "loose guess",
    [TIER_MACHINE_BESIDE_TEST] = "machine trouble beside a test",
    [TIER_SURVIVED] = "survived",
    [TIER_UNKNOWN_TARGET] = "silent target",
};

typedef struct {
    Cause *cause;
    RankingTier tier;
    guint step; /* later steps often fail because an earlier one did */
    char *job;  /* sorts jobs that ran in parallel; NULL keeps the log's order */
    TraceMatch *match;
    gboolean tolerated;
    gboolean handed_over; /* the caller owns the cause */
} RankedCause;

struct CauseRanking {
    GPtrArray *entries;    /* RankedCause *, sorted */
    GHashTable *explained; /* test names */
    char *step;
    guint steps;
    guint step_of_death; /* 1 + the step in which a test last died without a reason, or 0 */
    gboolean names_test; /* a test has failed, and not from machine trouble */
};

static void entry_free(RankedCause *entry)
{
    if (!entry->handed_over)
        cause_free(entry->cause);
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
    if (cause->kind == KIND_UNKNOWN && !block->lit_test)
        return cause->test ? TIER_LISTED_TEST : TIER_UNKNOWN_TARGET;
    if (candidate->rank > RANK_GUESS && (block_has_failed(block) || cause->test))
        return cause->kind == KIND_INFRA ? TIER_MACHINE : TIER_FAILED;
    if (block->lit_test)
        return block->listed_only ? TIER_LISTED_TEST : TIER_UNCLEAR_TEST;
    /* make does not keep the output of its jobs apart. */
    if (block->target)
        return block->under_make ? TIER_OUTSIDE_GUESS : TIER_GUESSED_TARGET;
    if (block->end == END_ORDINARY && (candidate->rank == RANK_MESSAGE ||
                                       candidate->rank <= RANK_GUESS || cause->kind == KIND_INFRA))
        return TIER_SURVIVED;
    if (candidate->rank <= RANK_GUESS)
        return TIER_OUTSIDE_GUESS;
    return candidate->rank == RANK_MESSAGE ? TIER_OUTSIDE_MESSAGE : TIER_OUTSIDE;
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

/* Sets *reason to why the better of the two is better. */
static int compare_with_reason(const RankedCause *a, const RankedCause *b, const char **reason)
{
    const struct {
        int order;
        const char *reason;
    } tests[] = {
        {COMPARE(a->tolerated, b->tolerated), "it was not tolerated"},
        {COMPARE(a->tier, b->tier), "its tier is better"},
        {COMPARE(a->cause->kind == KIND_UNKNOWN, b->cause->kind == KIND_UNKNOWN),
         "its kind is known"},
        {COMPARE(a->step, b->step), "its step is earlier"},
        {a->job && b->job ? COMPARE(cause_is_build_error(b->cause), cause_is_build_error(a->cause))
                          : 0,
         "it is a build error"},
        {g_strcmp0(a->job, b->job), "its name sorts first"},
        {0, "it comes first in the log"},
    };
    gsize i = 0;
    while (i + 1 < G_N_ELEMENTS(tests) && tests[i].order == 0)
        i++;
    *reason = tests[i].reason;
    return tests[i].order;
}

static int compare_entries(gconstpointer a, gconstpointer b)
{
    const char *reason = NULL;
    return compare_with_reason(a, b, &reason);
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
    const Cause *cause = candidate->cause;
    gboolean explains_death =
        ranking->step_of_death && cause->kind == KIND_SANITIZER && !block_is_test(block);
    tier = explains_death ? TIER_REPORT : tier;
    if (block_is_test(block) && (candidate->rank == RANK_SIGNAL || candidate->silent_crash ||
                                 (candidate->shows_nothing && !block->listed_only)))
        ranking->step_of_death = ranking->steps + 1;
    ranking->names_test |=
        cause->test && cause->kind != KIND_INFRA && block->outcome != OUTCOME_NOT_BUILT;
    if (candidate->match)
        candidate->match->tier = tier_names[tier];
    /* ranking_finish replaces this for the causes that are kept. */
    trace_set_outcome(candidate->match, "dropped: it repeats another cause, or there are too many");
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
    /* A report belongs to its test's step, even if a step that only warns prints it. */
    *entry = (RankedCause){.tier = tier,
                           .step = explains_death ? ranking->step_of_death - 1 : ranking->steps,
                           .job = job_of(block, cause),
                           .match = candidate->match};
    entry->cause = g_steal_pointer(&candidate->cause);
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
    if (ranking->step_of_death == ranking->steps + 1)
        ranking->step_of_death = 0;
    list_sort(ranking->entries, compare_entries);
}

/* A doubtful cause is shown only if there is no other, and a tolerated one only among its like. */
static gboolean is_shown_beside(const RankedCause *entry, const RankedCause *winner)
{
    return entry->tolerated == winner->tolerated &&
           (entry->tier <= TIER_OUTSIDE || entry->tier == TIER_LISTED_TEST ||
            entry->tier == TIER_MACHINE_BESIDE_TEST);
}

GPtrArray *ranking_finish(CauseRanking *ranking)
{
    GPtrArray *causes = list_new(cause_free);
    const RankedCause *winner = NULL;
    guint others = 0;
    EACH (RankedCause, entry, ranking->entries)
        if (ranking->names_test && entry->cause->kind == KIND_INFRA && !entry->cause->test &&
            entry->tier != TIER_CUSTOM)
            entry->tier = MAX(entry->tier, TIER_MACHINE_BESIDE_TEST);
    list_sort(ranking->entries, compare_entries);
    EACH (RankedCause, entry, ranking->entries) {
        if (entry->cause->kind == KIND_UNKNOWN && ranking_explains(ranking, entry->cause->test))
            continue;
        gboolean is_shown = !winner || is_shown_beside(entry, winner);
        if (is_shown)
            g_ptr_array_add(causes, entry->cause);
        entry->handed_over = is_shown;
        if (!winner) {
            winner = entry;
            trace_set_outcome(entry->match, "main cause: no other block has one");
            continue;
        }
        const char *reason = NULL;
        compare_with_reason(winner, entry, &reason);
        if (others++ == 0)
            trace_set_outcome(winner->match, "main cause: it beats the next best because %s",
                              reason);
        trace_set_outcome(entry->match, "%s: the main cause wins because %s",
                          is_shown ? "further cause" : "not shown", reason);
    }
    return causes;
}
