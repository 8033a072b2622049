#include "judge/recurrence.h"

#include "base/list.h"
#include "judge/resolution.h"

/* A window that slides over one cause's sightings, so that a flake on thousands of PRs is not
 * counted afresh for each of them. */
typedef struct {
    const GArray *sightings;
    guint start, end;
    GHashTable *reports_of_pr;  /* number to count, within the window */
    GHashTable *prs_of_author;  /* identity to count; 0 holds the unknown */
    GHashTable *builders_of_pr; /* number to a list of names, over all sightings */
    GPtrArray *retried;         /* const Pull *: those that are or have relands */
} SlidingCounts;

struct Recurrence {
    const Evidence *evidence;
    GHashTable *sliders; /* by id */
};

static void slider_free(SlidingCounts *slider)
{
    g_hash_table_unref(slider->reports_of_pr);
    g_hash_table_unref(slider->prs_of_author);
    g_hash_table_unref(slider->builders_of_pr);
    g_ptr_array_unref(slider->retried);
    g_free(slider);
}

Recurrence *recurrence_new(const Evidence *evidence)
{
    Recurrence *recurrence = g_new(Recurrence, 1);
    *recurrence = (Recurrence){evidence, g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
                                                               (GDestroyNotify)slider_free)};
    return recurrence;
}

void recurrence_free(Recurrence *recurrence)
{
    g_hash_table_unref(recurrence->sliders);
    g_free(recurrence);
}

static const Sighting *sighting_at(const SlidingCounts *slider, guint index)
{
    return &g_array_index(slider->sightings, Sighting, index);
}

static SlidingCounts *slider_new(const Evidence *evidence, const GArray *sightings)
{
    SlidingCounts *slider = g_new(SlidingCounts, 1);
    *slider = (SlidingCounts){
        .sightings = sightings,
        .reports_of_pr = g_hash_table_new(NULL, NULL),
        .prs_of_author = g_hash_table_new(NULL, NULL),
        .builders_of_pr =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .retried = g_ptr_array_new(),
    };
    for (guint i = 0; i < sightings->len; i++) {
        const Sighting *sighting = sighting_at(slider, i);
        const Pull *pull = evidence_pull(evidence, sighting->pr);
        GPtrArray *builders = list_in_table(slider->builders_of_pr, GINT_TO_POINTER(sighting->pr));
        if (builders->len == 0 && (pull->relands->len || pull->intent.action == ACTION_RELAND))
            g_ptr_array_add(slider->retried, (gpointer)pull);
        if (!g_ptr_array_find(builders, sighting->builder, NULL)) /* the names are interned */
            g_ptr_array_add(builders, (gpointer)sighting->builder);
    }
    return slider;
}

static int count_of(GHashTable *counts, int key)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(counts, GINT_TO_POINTER(key)));
}

static int adjust(GHashTable *counts, int key, int step)
{
    int count = count_of(counts, key) + step;
    if (count)
        g_hash_table_insert(counts, GINT_TO_POINTER(key), GINT_TO_POINTER(count));
    else
        g_hash_table_remove(counts, GINT_TO_POINTER(key));
    return count;
}

static gboolean counts(const Sighting *sighting)
{
    return sighting->from_list && sighting->pr;
}

/* `step` is 1 for a sighting that enters the window and -1 for one that leaves it. */
static void move(SlidingCounts *slider, const Evidence *evidence, guint index, int step)
{
    const Sighting *sighting = sighting_at(slider, index);
    if (counts(sighting) && adjust(slider->reports_of_pr, sighting->pr, step) == (step > 0))
        adjust(slider->prs_of_author, evidence_pull(evidence, sighting->pr)->author_identity, step);
}

static void slide(SlidingCounts *slider, const Evidence *evidence, gint64 time)
{
    gint64 since = time - EVIDENCE_REACH, until = time + EVIDENCE_REACH;
    while (slider->end < slider->sightings->len && sighting_at(slider, slider->end)->time <= until)
        move(slider, evidence, slider->end++, 1);
    while (slider->start > 0 && sighting_at(slider, slider->start - 1)->time >= since)
        move(slider, evidence, --slider->start, 1);
    while (slider->start < slider->end && sighting_at(slider, slider->start)->time < since)
        move(slider, evidence, slider->start++, -1);
    while (slider->start < slider->end && sighting_at(slider, slider->end - 1)->time > until)
        move(slider, evidence, --slider->end, -1);
}

static gboolean is_same_change(const Pull *a, const Pull *b)
{
    return resolution_is_reland_of(a, b) || resolution_is_reland_of(b, a);
}

/* The other tries of the same change that showed this cause, as const Pull *. */
static GPtrArray *find_other_tries(const SlidingCounts *slider, const Evidence *evidence,
                                   const Pull *pull)
{
    GPtrArray *tries = g_ptr_array_new();
    if (!pull->relands->len && pull->intent.action != ACTION_RELAND) {
        EACH (const Pull, other, slider->retried)
            if (is_same_change(pull, other))
                g_ptr_array_add(tries, (gpointer)other);
        return tries;
    }
    for (guint i = 0; i < slider->sightings->len; i++) {
        const Pull *other = evidence_pull(evidence, sighting_at(slider, i)->pr);
        if (is_same_change(pull, other) && !g_ptr_array_find(tries, other, NULL))
            g_ptr_array_add(tries, (gpointer)other);
    }
    return tries;
}

/* The PRs in the window that may be by the failure's own author. */
static int count_own_prs(const SlidingCounts *slider, const Evidence *evidence,
                         const Failure *failure)
{
    int identity = failure->pull->author_identity, own = 0;
    if (identity)
        return count_of(slider->prs_of_author, identity);
    const GPtrArray *blamed = failure_first_report(failure)->blamed;
    GHashTableIter at;
    gpointer key, count;
    /* An unknown author could be any one of the others, so the busiest is assumed. */
    g_hash_table_iter_init(&at, blamed->len ? slider->reports_of_pr : slider->prs_of_author);
    while (g_hash_table_iter_next(&at, &key, &count)) {
        gboolean is_blamed = FALSE;
        EACH (const Person, person, blamed)
            is_blamed = is_blamed ||
                        person_same(person, evidence_pull(evidence, GPOINTER_TO_INT(key))->author);
        own = blamed->len ? own + is_blamed : key ? MAX(own, GPOINTER_TO_INT(count)) : own;
    }
    return own;
}

static void find_earliest(const SlidingCounts *slider, const Evidence *evidence,
                          const Failure *failure, RecurrenceCounts *tally)
{
    gint64 time = failure_first_report(failure)->time;
    for (guint i = slider->start; i < slider->end && !tally->earlier_pr; i++) {
        const Sighting *sighting = sighting_at(slider, i);
        if (counts(sighting) && !tally->history.since)
            tally->history.since = sighting->time;
        if (sighting->time >= time && tally->history.since)
            break;
        if (counts(sighting) && sighting->pr != failure->pull->number &&
            !is_same_change(failure->pull, evidence_pull(evidence, sighting->pr)))
            tally->earlier_pr = sighting->pr;
    }
}

RecurrenceCounts recurrence_tally(Recurrence *recurrence, const Failure *failure, const char *id)
{
    const Evidence *evidence = recurrence->evidence;
    const GArray *sightings = g_hash_table_lookup(evidence->sightings, id);
    if (!sightings)
        return (RecurrenceCounts){0};
    SlidingCounts *slider = g_hash_table_lookup(recurrence->sliders, id);
    if (!slider) {
        slider = slider_new(evidence, sightings);
        g_hash_table_insert(recurrence->sliders, (gpointer)id, slider);
    }
    slide(slider, evidence, failure_first_report(failure)->time);

    const Pull *pull = failure->pull;
    int unknown = count_of(slider->prs_of_author, 0);
    RecurrenceCounts tally = {.history.prs = (int)g_hash_table_size(slider->reports_of_pr)};
    tally.history.authors = (int)g_hash_table_size(slider->prs_of_author) - (unknown > 0);
    tally.other_prs = tally.history.prs - (count_of(slider->reports_of_pr, pull->number) > 0);
    tally.prs_by_others = tally.history.prs - unknown - count_own_prs(slider, evidence, failure);
    tally.builders = (int)list_in_table(slider->builders_of_pr, GINT_TO_POINTER(pull->number))->len;
    find_earliest(slider, evidence, failure, &tally);

    g_autoptr(GPtrArray) tries = find_other_tries(slider, evidence, pull);
    EACH (const Pull, other, tries) {
        if (!tally.first_try && resolution_is_reland_of(pull, other))
            tally.first_try = other;
        if (count_of(slider->reports_of_pr, other->number)) {
            tally.other_prs--;
            tally.prs_by_others -=
                other->author_identity && other->author_identity != pull->author_identity;
        }
    }
    return tally;
}
