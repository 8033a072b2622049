#include "judge/flake.h"

#include "base/list.h"
#include "judge/breakage.h"

#define AUTHORS_FOR_FLAKE 3

typedef struct {
    const Evidence *evidence;
    GPtrArray *occasions; /* Incident *, by time */
    GHashTable *identities;
    GHashTable *hits; /* each Sighting of a flake to the occasion that proved the flake */
} FlakeSearch;

static gpointer author_of(const FlakeSearch *search, const Sighting *sighting)
{
    return g_hash_table_lookup(search->identities, sighting->pull);
}

/* The author that an occasion adds to the evidence for a flake, or NULL. */
static gpointer counted_author(const FlakeSearch *search, const Incident *occasion)
{
    gboolean is_confirmed = occasion->verdict == VERDICT_LIKELY && occasion->closed_by;
    if (breakage_is_certain(occasion) || is_confirmed)
        return NULL;
    /* A batch has many authors, and the next has others. */
    return sighting_is_undecided(occasion->lead) ? (gpointer)occasion
                                                 : author_of(search, occasion->lead);
}

/* Returns the occasion by which, counting from `start`, enough authors were hit; or NULL. */
static const Incident *find_proof(const FlakeSearch *search, guint start)
{
    const Incident *first = search->occasions->pdata[start];
    g_autoptr(GPtrArray) authors = g_ptr_array_new();
    for (guint i = start; i < search->occasions->len; i++) {
        const Incident *occasion = search->occasions->pdata[i];
        gpointer author = counted_author(search, occasion);
        if (occasion->first > first->first + EVIDENCE_REACH || (i == start && !author))
            break;
        if (author && !g_ptr_array_find(authors, author, NULL))
            g_ptr_array_add(authors, author);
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
        if (late == breakage->lead || late->builders > MAX(late->usual_builders, 1) ||
            late->changed_file)
            continue;
        EACH (const Sighting, other, sightings) {
            gpointer proof = g_hash_table_lookup(search->hits, other);
            if (proof && ABS(other->first - late->first) <= EVIDENCE_REACH &&
                sighting_shares_builder(late, other->reports))
                g_hash_table_insert(search->hits, late, proof);
        }
    }
}

/* `hits` holds the Sighting * of one series, by time, and is emptied. */
static void add_flake(GPtrArray *flakes, const FlakeSearch *search, GPtrArray *hits,
                      gint64 series_start, gint64 as_of)
{
    if (hits->len == 0)
        return;
    const Sighting *first = hits->pdata[0], *last = hits->pdata[hits->len - 1];
    gint64 recent = last->first - EVIDENCE_REACH;
    const Pull *no_pull = evidence_pull(search->evidence, &(Report){0});
    Incident *flake = incident_new();
    flake->verdict = VERDICT_RECURRING;
    flake->reason = REASON_FLAKE;
    g_autoptr(GHashTable) authors = g_hash_table_new(NULL, NULL);
    EACH (Sighting, hit, hits) {
        if (hit->candidates) /* no commit of a batch is to blame for a flake */
            hit->pull = no_pull;
        hit->incident = flake;
        hit->verdict = VERDICT_RECURRING;
        if (hit->first >= recent)
            incident_add(flake, hit);
        if (hit->first >= recent && author_of(search, hit))
            g_hash_table_add(authors, author_of(search, hit));
    }
    flake->lead = last;
    flake->authors = (int)g_hash_table_size(authors);
    flake->recognised = ((const Incident *)g_hash_table_lookup(search->hits, first))->first;
    /* Older reports need not be loaded, and the result must not depend on whether they are. */
    flake->first = series_start < recent ? series_start : first->first;
    g_autofree char *anchor = g_strdup_printf("flake %" G_GINT64_FORMAT, series_start);
    incident_finish(flake, anchor, as_of);
    g_ptr_array_add(flakes, flake);
    g_ptr_array_set_size(hits, 0);
}

GPtrArray *flake_find(const Evidence *evidence, const CauseHistory *history,
                      const GPtrArray *sightings, GHashTable *identities)
{
    GPtrArray *flakes = list_new(incident_free);
    if (sightings->len < AUTHORS_FOR_FLAKE || ((Sighting *)sightings->pdata[0])->cause->generic)
        return flakes;
    g_autoptr(GPtrArray) occasions = breakage_join(evidence, sightings, JOIN_OCCASIONS);
    g_autoptr(GHashTable) hits = g_hash_table_new(NULL, NULL);
    FlakeSearch search = {evidence, occasions, identities, hits};
    mark_occasions(&search);
    EACH (const Incident, occasion, occasions)
        if (breakage_is_certain(occasion))
            mark_during_breakage(&search, occasion, sightings);

    g_autoptr(GPtrArray) series = g_ptr_array_new();
    gint64 series_start = history->series_start;
    gint64 previous = series_start;
    EACH (Sighting, sighting, sightings) {
        if (sighting != sightings->pdata[0] && sighting->first > previous + EVIDENCE_REACH) {
            add_flake(flakes, &search, series, series_start, evidence->as_of);
            series_start = sighting->first;
        }
        if (g_hash_table_contains(hits, sighting))
            g_ptr_array_add(series, sighting);
        previous = sighting->first;
    }
    add_flake(flakes, &search, series, series_start, evidence->as_of);
    return flakes;
}
