#include "judge/machine.h"

#include "base/list.h"

#define MANY_WORKERS 3
#define OUTAGE_GAP HOUR
#define WORKER_GAP DAY

static const char *worker_of(const Sighting *sighting)
{
    return report_worker(sighting->reports->pdata[0]);
}

gboolean machine_is_pulls_doing(const Sighting *sighting)
{
    g_autoptr(GPtrArray) workers = report_workers(sighting->reports);
    return (sighting->changed_file || sighting->first_try) && workers->len >= MANY_WORKERS;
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
