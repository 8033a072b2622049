#include "judge/machine_trouble.h"

#include "base/list.h"
#include "judge/reach.h"
#include "judge/sighting.h"
#include "model/llvm_tree.h"

#include <string.h>

#define MANY_WORKERS 3
#define OUTAGE_GAP HOUR
#define WORKER_GAP DAY

static const char *worker_of(const Sighting *sighting)
{
    return report_worker(sighting->reports->pdata[0]);
}

static gboolean may_generate(const GPtrArray *files, const Cause *cause)
{
    EACH (const char, file, files)
        if (reach_may_generate(file, cause) || strcmp(file, COMMIT_MORE_FILES) == 0)
            return TRUE;
    return cause_file_among(cause, files) || reach_generator_among(files, cause);
}

static gboolean may_have_forgotten_it(const Sighting *sighting)
{
    if (sighting->candidates)
        EACH (const BranchCommit, commit, sighting->candidates)
            if (may_generate(commit->files, sighting->cause))
                return TRUE;
    return sighting->first_try || may_generate(sighting->pull->files, sighting->cause);
}

/* A race is rare, and the next build finds the file. */
static gboolean is_more_than_race(const Sighting *sighting, const GPtrArray *sightings)
{
    g_autoptr(GPtrArray) reports = g_ptr_array_new();
    EACH (const Sighting, other, sightings) {
        if (ABS(other->first - sighting->first) > WORKER_GAP ||
            (other != sighting && sighting_passed_at_once(other)))
            continue;
        /* Blame mail also reports a builder that was red already. */
        gboolean goes_on =
            !sighting_is_new_failure(other) && sighting_shares_builder(other, reports);
        if (goes_on || other->repeats || may_have_forgotten_it(other))
            return TRUE;
        g_ptr_array_extend(reports, other->reports, NULL, NULL);
    }
    g_autoptr(GPtrArray) workers = report_workers(reports);
    return workers->len >= MANY_WORKERS;
}

/* Flags that differ between a precompiled header and its users give the same errors. */
static gboolean may_change_flags(const Sighting *sighting)
{
    EACH (const char, file, sighting->pull->files)
        if (llvm_is_cmake_file(file))
            return strstr(sighting->cause->summary, CAUSE_STALE_HEADER) != NULL;
    return FALSE;
}

static gboolean is_pulls_doing(const Sighting *sighting, const GPtrArray *sightings)
{
    if (cause_generated_file(sighting->cause))
        return is_more_than_race(sighting, sightings);
    g_autoptr(GPtrArray) workers = report_workers(sighting->reports);
    return (sighting->changed_file || sighting->first_try || may_change_flags(sighting)) &&
           workers->len >= MANY_WORKERS;
}

void machine_mark_trouble(const GPtrArray *sightings)
{
    EACH (Sighting, sighting, sightings)
        if (sighting->cause->kind == KIND_INFRA && !sighting->naming &&
            !is_pulls_doing(sighting, sightings))
            sighting->verdict = VERDICT_MACHINE;
}

/* Returns the index after the reports that follow `start` without a pause. Sets *is_outage. */
static guint find_burst(const GPtrArray *sightings, guint start, gboolean *is_outage)
{
    g_autoptr(GHashTable) workers = g_hash_table_new(g_str_hash, g_str_equal);
    guint end = start;
    for (const Sighting *previous = NULL; end < sightings->len; end++) {
        const Sighting *sighting = sightings->pdata[end];
        if (previous && sighting->first > previous->first + OUTAGE_GAP)
            break;
        g_hash_table_add(workers, (gpointer)worker_of(sighting));
        previous = sighting;
    }
    *is_outage = g_hash_table_size(workers) >= MANY_WORKERS;
    return end;
}

static Incident *start_incident(GPtrArray *incidents)
{
    Incident *incident = incident_new();
    incident->verdict = VERDICT_MACHINE;

    g_ptr_array_add(incidents, incident);
    return incident;
}

GPtrArray *machine_join(const GPtrArray *sightings)
{
    GPtrArray *incidents = list_new(incident_free);
    g_autoptr(GHashTable) latest = g_hash_table_new(g_str_hash, g_str_equal); /* by worker */
    for (guint i = 0; i < sightings->len;) {
        gboolean is_outage = FALSE;
        guint end = find_burst(sightings, i, &is_outage);
        Incident *outage = is_outage ? start_incident(incidents) : NULL;
        for (; i < end; i++) {
            Sighting *sighting = sightings->pdata[i];
            Incident *incident = outage ? outage : g_hash_table_lookup(latest, worker_of(sighting));
            if (!outage && (!incident || sighting->first > incident->last + WORKER_GAP)) {
                incident = start_incident(incidents);
                g_hash_table_insert(latest, (gpointer)worker_of(sighting), incident);
            }
            incident_add(incident, sighting);
        }
    }
    EACH (Incident, incident, incidents) {
        const Report *first = incident->reports->pdata[0];
        g_autofree char *anchor = g_strdup_printf("%s %" G_GINT64_FORMAT, first->url, first->time);
        incident->id = incident_id(incident->lead->cause->id, anchor);
        EACH (Sighting, sighting, incident->sightings) {
            sighting->incident = incident;
            sighting->verdict = VERDICT_MACHINE;
        }
    }
    return incidents;
}
