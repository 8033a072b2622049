#include "model/incident.h"

#include "base/list.h"
#include "base/text.h"

#define ID_DIGITS 12

static void suspect_free(Suspect *suspect)
{
    relation_free(suspect->relation);
    g_free(suspect);
}

Sighting *incident_sighting_new(const Pull *pull, const Cause *cause)
{
    Sighting *sighting = g_new(Sighting, 1);
    *sighting = (Sighting){pull, cause, g_ptr_array_new(), .suspects = list_new(suspect_free),
                           .findings = list_new(finding_free)};
    return sighting;
}

void incident_sighting_free(Sighting *sighting)
{
    g_ptr_array_unref(sighting->reports);
    g_ptr_array_unref(sighting->suspects);
    g_ptr_array_unref(sighting->findings);
    g_clear_pointer(&sighting->candidates, g_ptr_array_unref);
    g_free(sighting);
}

int incident_compare_sightings(gconstpointer a, gconstpointer b)
{
    return report_compare(((const Sighting *)a)->reports->pdata[0],
                          ((const Sighting *)b)->reports->pdata[0]);
}

gboolean incident_is_undecided(const Sighting *sighting)
{
    return sighting->has_only_batches && !pull_is_change(sighting->pull);
}

gboolean incident_is_disowned(const Sighting *sighting)
{
    return finding_find(sighting->findings, FINDING_DISOWNED) != NULL;
}

int incident_width_as_flake(const Sighting *sighting)
{
    return sighting->changed_file || sighting->pull->outcome.resolution != RESOLUTION_UNRESOLVED
               ? 0
               : sighting->builders;
}

Incident *incident_new(void)
{
    Incident *incident = g_new(Incident, 1);
    *incident = (Incident){.parts = list_new(g_free),
                           .notes = list_new(note_free),
                           .sightings = g_ptr_array_new(),
                           .reports = g_ptr_array_new(),
                           .extent = {.builders = list_new(g_free),
                                      .workers = list_new(g_free),
                                      .prs = list_new(g_free)}};
    return incident;
}

void incident_free(Incident *incident)
{
    g_free(incident->id);
    g_ptr_array_unref(incident->parts);
    g_ptr_array_unref(incident->notes);
    g_ptr_array_unref(incident->sightings);
    g_ptr_array_unref(incident->reports);
    g_ptr_array_unref(incident->extent.builders);
    g_ptr_array_unref(incident->extent.workers);
    g_ptr_array_unref(incident->extent.prs);
    g_free(incident);
}

void incident_add(Incident *incident, Sighting *sighting)
{
    if (!incident->lead) {
        incident->lead = sighting;
        incident->first = sighting->first;
    }
    g_ptr_array_add(incident->sightings, sighting);
    EACH (const Report, report, sighting->reports) {
        report_insert(incident->reports, report);
        incident->last = MAX(incident->last, report->time);
    }
}

void incident_add_part(Incident *incident, const Commit *commit, gboolean is_guess)
{
    g_ptr_array_add(incident->parts, g_memdup2(&(FixPart){commit, is_guess}, sizeof(FixPart)));
}

gboolean incident_is_over(const Incident *incident)
{
    return incident->state != STATE_OPEN && incident->state != STATE_STALE;
}

gboolean incident_is_breakage(const Incident *incident)
{
    return incident->verdict < VERDICT_RECURRING;
}

static void add_change(GPtrArray *changes, const Pull *pull)
{
    if (pull_is_change(pull) && !g_ptr_array_find(changes, pull, NULL))
        g_ptr_array_add(changes, (gpointer)pull);
}

GPtrArray *incident_suspects(const Incident *incident)
{
    GPtrArray *changes = g_ptr_array_new();
    EACH (const Sighting, sighting, incident->sightings) {
        if (sighting->verdict > VERDICT_UNCLEAR ||
            (sighting->verdict == VERDICT_UNCLEAR &&
             finding_any(sighting->findings, finding_points_elsewhere)))
            continue;
        add_change(changes, sighting->pull);
        EACH (const Suspect, suspect, sighting->suspects)
            add_change(changes, suspect->pull);
    }
    return changes;
}

gboolean incident_follows_note(const Incident *incident, const Note *note)
{
    g_autofree char *culprit = incident->culprit ? pull_name(incident->culprit) : NULL;
    switch (note->action) {
    case NOTE_NOT_MINE:
        return incident->verdict != VERDICT_LIKELY || g_strcmp0(culprit, note->pull) != 0;
    case NOTE_CAUSED_BY:
        return incident->culprit && incident->culprit->number == note->value;
    case NOTE_FLAKE:
        return incident->verdict == VERDICT_RECURRING;
    case NOTE_FIXED_BY:
        return incident_is_over(incident);
    default:
        return TRUE;
    }
}

IncidentState incident_state_at(IncidentState stored, int red, gint64 last, gint64 moment)
{
    return stored == STATE_OPEN && !red && last < moment - INCIDENT_STALE_AFTER ? STATE_STALE
                                                                                : stored;
}

char *incident_id(const char *cause, const char *anchor)
{
    g_autofree char *identity = g_strconcat(cause, " ", anchor, NULL);
    g_autofree char *hash = text_hash(identity, ID_DIGITS);
    return g_strconcat("i", hash, NULL);
}

void incident_count_builder(Health *health, const Recovery *recovery)
{
    health->builders++;
    if (recovery->state == RECOVERY_RED) {
        health->red++;
        health->red_seen = MAX(health->red_seen, recovery->time);
    } else if (recovery->state == RECOVERY_GREEN) {
        health->green++;
        health->green_since = MAX(health->green_since, recovery->time);
    }
}

Health incident_health(const GPtrArray *reports, const char *cause)
{
    Health health = {0};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = reports->len; i-- > 0;) {
        const Report *report = reports->pdata[i];
        if (g_hash_table_add(seen, report->builder))
            incident_count_builder(&health, report_recovery(report, cause));
    }
    return health;
}
