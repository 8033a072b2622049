#include "cause/lineup.h"

#include "base/list.h"
#include "base/text.h"
#include "cause/path.h"

#include <string.h>

/* Best first. */
typedef enum {
    TIER_CUSTOM,
    TIER_DISK,
    TIER_FAILED, /* a rule explains a failed test or target */
    /* Behind those, because to call a real breakage machine trouble is the worse mistake. */
    TIER_MACHINE,
    TIER_STEP_TIMEOUT,
    TIER_UNCLEAR_TEST, /* its output is there, with a guess at best */
    TIER_LOOSE,        /* a rule matched outside any failed test or target */
    TIER_GUESSED_TARGET,
    TIER_LOOSE_MESSAGE, /* a plain "error:", which the step may well have survived */
    TIER_LISTED_TEST,

    TIER_LOOSE_GUESS,
    TIER_SILENT_TARGET,
} Tier;

typedef struct {
    Cause *cause;
    Tier tier;
    guint step; /* later steps often fail because an earlier one did */
    char *job;  /* orders what ran in parallel; NULL where the log's order counts */
} Entry;

struct Lineup {
    GPtrArray *entries;    /* Entry *, sorted */
    GHashTable *explained; /* test names */
    char *step;
    guint steps;
};

static void entry_free(Entry *entry)
{
    g_clear_pointer(&entry->cause, cause_free);
    g_free(entry->job);
    g_free(entry);
}

Lineup *lineup_new(void)
{
    Lineup *lineup = g_new0(Lineup, 1);
    lineup->entries = list_new(entry_free);
    lineup->explained = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return lineup;
}

void lineup_free(Lineup *lineup)
{
    g_ptr_array_unref(lineup->entries);
    g_hash_table_unref(lineup->explained);
    g_free(lineup->step);
    g_free(lineup);
}

static Tier tier_of(const Block *block, const Clue *clue)
{
    const Cause *cause = clue->cause;
    if (clue->rank >= RANK_DISK)
        return clue->rank == RANK_CUSTOM ? TIER_CUSTOM : TIER_DISK;
    if (cause->kind == KIND_TIMEOUT && !cause->test)
        return TIER_STEP_TIMEOUT;
    /* An executable is missing because of some error in the build. */
    if (block->outcome == OUTCOME_NOT_BUILT)
        return TIER_LISTED_TEST;
    if (clue->rank > RANK_GUESS && (block_has_failed(block) || cause->test))
        return cause->kind == KIND_INFRA ? TIER_MACHINE : TIER_FAILED;
    if (clue->rank > RANK_GUESS)
        return clue->rank == RANK_MESSAGE ? TIER_LOOSE_MESSAGE : TIER_LOOSE;
    if (block->lit_test)
        return block->listed_only ? TIER_LISTED_TEST : TIER_UNCLEAR_TEST;
    if (cause->kind == KIND_UNKNOWN)
        return TIER_SILENT_TARGET;
    /* make does not keep the output of its jobs apart. */
    return block->target && !block->under_make ? TIER_GUESSED_TARGET : TIER_LOOSE_GUESS;
}

static char *job_of(const Block *block, const Cause *cause)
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
    const Entry *a = first, *b = second;
    int order = COMPARE(a->tier, b->tier);
    if (order == 0)
        order = COMPARE(a->step, b->step);
    if (order == 0 && a->job && b->job)
        order = COMPARE(cause_is_build_error(b->cause), cause_is_build_error(a->cause));
    return order != 0 ? order : g_strcmp0(a->job, b->job);
}

static Entry *find_twin(const Lineup *lineup, const Cause *cause)
{
    EACH (Entry, entry, lineup->entries)
        if (strcmp(entry->cause->signature, cause->signature) == 0)
            return entry;
    return NULL;
}

static void note_explained(Lineup *lineup, const char *test)
{
    if (test)
        g_hash_table_add(lineup->explained, g_strdup(test));
}

gboolean lineup_explains(const Lineup *lineup, const char *test)
{
    return test && g_hash_table_contains(lineup->explained, test);
}

void lineup_add(Lineup *lineup, const Block *block, Clue *clue)
{
    if (g_strcmp0(lineup->step, block->step) != 0) {
        text_replace(&lineup->step, g_strdup(block->step));
        lineup->steps++;
    }
    if (clue->cause->kind != KIND_UNKNOWN) {
        note_explained(lineup, block->lit_test);
        note_explained(lineup, clue->cause->test);
    }

    Tier tier = tier_of(block, clue);
    Entry *entry = find_twin(lineup, clue->cause);
    if (entry && tier >= entry->tier) {
        /* The step "annotate" runs all others, and so repeats the one that failed. */
        if (g_strcmp0(entry->cause->step, "annotate") == 0)
            text_replace(&entry->cause->step, g_strdup(block->step));
        return;
    }
    if (entry)
        g_ptr_array_remove(lineup->entries, entry);

    entry = g_new(Entry, 1);
    char *job = job_of(block, clue->cause);
    *entry = (Entry){g_steal_pointer(&clue->cause), tier, lineup->steps, job};
    guint index = lineup->entries->len;
    while (index > 0 && compare_entries(entry, lineup->entries->pdata[index - 1]) < 0)
        index--;
    g_ptr_array_insert(lineup->entries, (int)index, entry);
    if (lineup->entries->len > LINEUP_MAX_CAUSES)
        g_ptr_array_set_size(lineup->entries, LINEUP_MAX_CAUSES);
}

GPtrArray *lineup_finish(Lineup *lineup)
{
    GPtrArray *causes = list_new(cause_free);
    EACH (Entry, entry, lineup->entries) {
        if (entry->cause->kind == KIND_UNKNOWN && lineup_explains(lineup, entry->cause->test))
            continue;
        /* What is this doubtful is shown only for want of anything else. */
        if (causes->len == 0 || entry->tier <= TIER_LOOSE || entry->tier == TIER_LISTED_TEST)
            g_ptr_array_add(causes, g_steal_pointer(&entry->cause));
    }
    return causes;
}
