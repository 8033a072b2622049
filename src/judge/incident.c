#include "judge/incident.h"

#include "base/list.h"
#include "base/text.h"

#define ID_DIGITS 12

Incident *incident_new(void)
{
    Incident *incident = g_new0(Incident, 1);
    incident->sightings = g_ptr_array_new();
    incident->reports = g_ptr_array_new();
    return incident;
}

void incident_free(Incident *incident)
{
    g_free(incident->id);
    g_ptr_array_unref(incident->sightings);
    g_ptr_array_unref(incident->reports);
    g_free(incident);
}

void incident_add(Incident *incident, Sighting *sighting)
{
    if (!incident->lead) {
        incident->lead = sighting;
        incident->first = sighting->first;
    }
    g_ptr_array_add(incident->sightings, sighting);
    EACH (Report, report, sighting->reports) {
        guint index = incident->reports->len;
        while (index > 0 && report_compare(report, incident->reports->pdata[index - 1]) < 0)
            index--;
        g_ptr_array_insert(incident->reports, (int)index, report);
        incident->last = MAX(incident->last, report->time);
    }
}

gboolean incident_is_breakage(const Incident *incident)
{
    return incident->verdict < VERDICT_RECURRING;
}

Health incident_health(const GPtrArray *reports)
{
    Health health = {0};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = reports->len; i-- > 0;) {
        const Report *report = reports->pdata[i];
        if (!g_hash_table_add(seen, report->builder))
            continue;
        health.builders++;
        if (report->recovery.state == RECOVERY_RED) {
            health.red++;
            health.red_seen = MAX(health.red_seen, report->recovery.time);
        } else if (report->recovery.state == RECOVERY_GREEN) {
            health.green++;
            health.green_since = MAX(health.green_since, report->recovery.time);
        }
    }
    return health;
}

static IncidentState state_without_commit(const Incident *incident, gint64 as_of)
{
    if (incident->health.green == incident->health.builders)
        return STATE_GREEN;
    return !incident->health.red && incident->last < as_of - INCIDENT_STALE_AFTER ? STATE_STALE
                                                                                  : STATE_OPEN;
}

static gboolean is_inherited(const Incident *incident, const Sighting *sighting)
{
    return (incident->verdict == VERDICT_LIKELY || incident->closed_by) &&
           sighting->pull != incident->lead->pull;
}

void incident_finish(Incident *incident, const char *anchor, gint64 as_of)
{
    g_autofree char *identity = g_strconcat(incident->lead->cause->id, " ", anchor, NULL);
    g_autofree char *hash = text_hash(identity, ID_DIGITS);
    incident->id = g_strconcat("i", hash, NULL);
    incident->health = incident_health(incident->reports);
    if (!incident->closed_by)
        incident->state = state_without_commit(incident, as_of);
    EACH (Sighting, sighting, incident->sightings) {
        sighting->incident = incident;
        sighting->verdict =
            is_inherited(incident, sighting) ? VERDICT_INHERITED : incident->verdict;
    }
}

GPtrArray *incident_pulls(const Incident *incident)
{
    GPtrArray *pulls = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (const Sighting, sighting, incident->sightings)
        if (sighting->pull->number && g_hash_table_add(seen, (gpointer)sighting->pull))
            g_ptr_array_add(pulls, (gpointer)sighting->pull);
    return pulls;
}
