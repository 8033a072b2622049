#include "judge/flake.h"

#include "base/list.h"
#include "base/text.h"
#include "judge/breakage.h"
#include "judge/noted.h"
#include "judge/sighting.h"

#define AUTHORS_FOR_FLAKE 3

typedef struct {
    GPtrArray *occasions; /* Incident *, by time */
    GHashTable *hits;     /* each Sighting of a flake to the occasion that proved the flake */
} FlakeSearch;

/* Whether the occasion adds an author to the evidence for a flake. A batch has many authors, and
 * the next has others. */
static gboolean counts(const Incident *occasion)
{
    const Pull *pull = occasion->lead->pull;
    gboolean is_confirmed = occasion->verdict == VERDICT_LIKELY && occasion->closed_by;
    return !breakage_is_certain(occasion) && !is_confirmed &&
           (incident_is_undecided(occasion->lead) || pull->author_key || pull->author->address);
}

/* Pipermail turns each letter outside ASCII into "?", so a name is tried as a pattern. Taking two
 * people for one only withholds a "recurring", which is the safe side. */
static gboolean may_be_one_author(const Pull *a, const Pull *b)
{
    const char *first = a->author->name, *second = b->author->name;
    return person_same(a->author, b->author) ||
           (a->author_key && g_strcmp0(a->author_key, b->author_key) == 0) ||
           (first && second && (text_matches(first, second) || text_matches(second, first)));
}

static gboolean has_author(const GPtrArray *pulls, const Pull *pull)
{
    EACH (const Pull, other, pulls)
        if (may_be_one_author(other, pull))
            return TRUE;
    return FALSE;
}

/* Returns the occasion by which, counting from `start`, enough authors were hit; or NULL. */
static const Incident *find_proof(const FlakeSearch *search, guint start)
{
    const Incident *first = search->occasions->pdata[start];
    g_autoptr(GPtrArray) authors = g_ptr_array_new();
    for (guint i = start; i < search->occasions->len; i++) {
        const Incident *occasion = search->occasions->pdata[i];

        if (occasion->first > first->first + EVIDENCE_REACH || (i == start && !counts(occasion)))
            break;
        if (counts(occasion) && !has_author(authors, occasion->lead->pull))
            g_ptr_array_add(authors, (gpointer)occasion->lead->pull);
        if (authors->len == AUTHORS_FOR_FLAKE)
            return occasion;
    }
    return NULL;
}

static void mark_occasions(FlakeSearch *search)
{
    guint next = 0;
    for (guint i = 0; i < search->occasions->len; i++) {
        const Incident *start = search->occasions->pdata[i], *proof = find_proof(search, i);
        for (; proof && next < search->occasions->len; next++) {
            const Incident *occasion = search->occasions->pdata[next];
            if (occasion->first > start->first + EVIDENCE_REACH)
                break;
            if (occasion->first >= proof->first - EVIDENCE_REACH && !breakage_is_certain(occasion))
                EACH (Sighting, sighting, occasion->sightings)
                    if (!sighting->changed_file)
                        g_hash_table_insert(search->hits, sighting, (gpointer)proof);
        }
    }
}

/* While a flaky test is really broken, a report from a builder that it flakes on is still the
 * flake. */
static void mark_during_breakage(FlakeSearch *search, const Incident *breakage,
                                 const GPtrArray *sightings)
{
    EACH (Sighting, late, breakage->sightings) {
        if (late == breakage->lead || sighting_is_wide(late) || late->changed_file || late->naming)
            continue;
        EACH (const Sighting, other, sightings) {
            gpointer proof = g_hash_table_lookup(search->hits, other);
            if (proof && ABS(other->first - late->first) <= EVIDENCE_REACH &&
                sighting_shares_builder(late, other->reports))
                g_hash_table_insert(search->hits, late, proof);
        }
    }
}

/* Whether it failed on three workers, or three times in a row on a builder. */
static gboolean overrules_note(const Incident *occasion)
{
    g_autoptr(GPtrArray) workers = report_workers(occasion->reports);
    g_autoptr(GPtrArray) builders = report_builders(occasion->reports);
    EACH (const char, builder, builders) {
        int reports = 0;
        EACH (const Report, report, occasion->reports)
            if (g_str_equal(report->builder, builder) &&
                (reports++ >= SIGHTING_LASTING ||
                 report_episode(report, occasion->lead->cause->id)->repeats >= SIGHTING_LASTING))
                return TRUE;
    }
    return MIN(workers->len, builders->len) >= SIGHTING_WIDE;
}

/* A note is proof for its own occasion, and for the later ones that three authors would prove. */
static void mark_noted(FlakeSearch *search)
{
    const Incident *proof = NULL;
    EACH (const Incident, occasion, search->occasions) {
        const Cause *cause = occasion->lead->cause;
        const Note *note = noted_verdict(occasion->reports, cause->id);
        if (note)
            proof = note->action == NOTE_FLAKE ? occasion : NULL;
        if (proof && (overrules_note(occasion) || occasion->first > proof->first + EVIDENCE_REACH))
            proof = NULL;
        if (!proof || (!note && (!cause_can_be_flake(cause) || breakage_is_certain(occasion))))
            continue;
        EACH (Sighting, sighting, occasion->sightings)
            if ((note || !sighting->changed_file) && !g_hash_table_contains(search->hits, sighting))
                g_hash_table_insert(search->hits, sighting, (gpointer)proof);
    }
}

/* The PRs that a flake hit say nothing about a breakage of the same test. */
static void forget_other_prs(const GPtrArray *sightings, const Sighting *hit)
{
    EACH (Sighting, sighting, sightings)
        if (ABS(sighting->first - hit->first) <= EVIDENCE_REACH)
            sighting->other_prs = 0;
}

static void mark_hits(Evidence *evidence, const GPtrArray *sightings)
{
    const Cause *cause = ((const Sighting *)sightings->pdata[0])->cause;
    gboolean can_prove = sightings->len >= AUTHORS_FOR_FLAKE && cause_can_be_flake(cause);
    gboolean is_noted = FALSE;
    EACH (const Sighting, sighting, sightings)
        is_noted = is_noted || noted_verdict(sighting->reports, cause->id);
    if (!can_prove && !is_noted)
        return;
    g_autoptr(GPtrArray) occasions = breakage_join(evidence, sightings, JOIN_OCCASIONS);
    g_autoptr(GHashTable) hits = g_hash_table_new(NULL, NULL);
    FlakeSearch search = {occasions, hits};
    if (can_prove)
        mark_occasions(&search);
    if (is_noted)
        mark_noted(&search);
    EACH (const Incident, occasion, occasions) {
        if (can_prove && breakage_is_certain(occasion))
            mark_during_breakage(&search, occasion, sightings);
        EACH (Sighting, sighting, occasion->sightings)
            sighting->is_proof = sighting == occasion->lead && counts(occasion);
    }
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    EACH (Sighting, sighting, sightings)
        if (!g_hash_table_contains(hits, sighting))
            g_ptr_array_add(others, sighting);
    EACH (Sighting, sighting, sightings) {
        const Incident *proof = g_hash_table_lookup(hits, sighting);
        if (!proof)
            continue;
        sighting->verdict = VERDICT_RECURRING;
        sighting->recognised = proof->first;
        if (sighting->has_only_batches) /* no commit of a batch is to blame for a flake */
            sighting->pull = evidence->no_pull;
        forget_other_prs(others, sighting);
    }
}

void flake_mark_hits(Evidence *evidence, const GPtrArray *sightings)
{
    g_autoptr(GHashTable) done = g_hash_table_new(g_int64_hash, g_int64_equal);
    EACH (Sighting, first, sightings) {
        if (!g_hash_table_add(done, &first->flake_end))
            continue;
        g_autoptr(GPtrArray) alike = g_ptr_array_new();
        EACH (Sighting, sighting, sightings)
            if (sighting->flake_end == first->flake_end)
                g_ptr_array_add(alike, sighting);
        mark_hits(evidence, alike);
    }
}
