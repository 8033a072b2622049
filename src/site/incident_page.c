#include "base/list.h"
#include "model/site_path.h"
#include "site/cards.h"
#include "site/pages.h"
#include "store/incidents.h"
#include "view/coverage.h"
#include "view/log.h"
#include "view/reason.h"
#include "view/revert_card.h"

#define PRS_LISTED 50

/* A builder's state in a breakage is that of its latest report. */
static void put_builders(cJSON *model, const Site *site, const Incident *incident)
{
    g_autoptr(GHashTable) latest = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (Report, report, incident->reports)
        g_hash_table_insert(latest, report->builder, report);
    cJSON *builders = json_put_array(model, "builders");
    EACH (const char, name, incident->extent.builders) {
        cJSON *row = links_append(builders, g_strdup(name), site_path_builder(name));
        const Report *report = g_hash_table_lookup(latest, name);
        json_put_text(row, "url", report ? report->url : NULL);
        if (!report)
            continue;
        json_put_number(row, "number", report->number);
        json_take_text(row, "when", phrase_time(&site->clock, report->time));
        const Recovery *recovery = report_recovery(report, incident->lead->cause->id);
        json_take_text(row, "health", phrase_recovery(&site->clock, recovery));
        json_put_flag(row, "red", recovery->state == RECOVERY_RED);
    }
}

/* Other pages are not written again for a pass, so the card does not have this. */
static void put_passing(cJSON *model, Site *site, const Incident *incident)
{
    Selection with_builders = *site->selection;
    with_builders.builders = site->builders;
    g_autoptr(GPtrArray) passing = coverage_passing(&with_builders, incident);
    g_autoptr(GPtrArray) only_on = coverage_only_on(&with_builders, incident, passing);
    cJSON *rows = json_put_array(model, "passing");
    EACH (const BuilderState, state, passing)
        json_put_text(json_append_object(rows), "label", state->name);
    json_put_number(model, "passing_count", passing->len);
    json_take_text(model, "shared", only_on->len ? list_join(only_on, ", ") : NULL);
}

static void put_pulls(cJSON *model, const Site *site, const Incident *incident)
{
    const GPtrArray *names = incident->extent.prs;
    cJSON *prs = json_put_array(model, "prs");
    guint older = names->len - MIN(names->len, PRS_LISTED);
    for (guint i = older; i < names->len; i++) {
        const char *name = names->pdata[i];
        cJSON *row = links_append(prs, phrase_pull_name(name), parts_pull_href(name));
        /* A flake's page is not written again for news of the PRs that it hit. */
        EACH (const Sighting, sighting, incident->sightings) {
            g_autofree char *own = pull_name(sighting->pull);
            if (!g_str_equal(own, name))
                continue;
            json_put_text(row, "title", sighting->pull->title);
            json_put_text(row, "author", person_label(sighting->pull->author));
            json_put_text(row, "verdict", verdict_names[sighting->verdict]);
            json_take_text(row, "reason",
                           sighting == incident->lead ? NULL
                                                      : reason_of_sighting(sighting, site->zone));
            break;
        }
    }
    json_put_flag(model, "has_prs", prs->child != NULL);
    json_put_number(model, "more_prs", older);
}

typedef struct {
    gint64 time;
    cJSON *object;
} TimelineEvent;

/* `kind` is the flag by which the template words it. */
static cJSON *add_event(GPtrArray *events, gint64 time, const char *kind, cJSON *object)
{
    json_put_flag(object, kind, TRUE);
    g_ptr_array_add(events, g_memdup2(&(TimelineEvent){time, object}, sizeof(TimelineEvent)));
    return object;
}

static void add_plain_event(GPtrArray *events, gint64 time, const char *kind)
{
    if (time)
        add_event(events, time, kind, cJSON_CreateObject());
}

static void add_commit(GPtrArray *events, const Site *site, const Pull *pull, const Commit *commit,
                       const char *kind)
{
    if (commit)
        add_event(events, commit->time, kind,
                  revert_card_commit(site->context->config, &site->clock, pull, commit));
}

static void add_breakage_events(GPtrArray *events, const Site *site, const Incident *incident)
{
    const Pull *culprit = incident->culprit;
    if (culprit)
        add_commit(events, site, culprit, culprit->commit, "is_merge");
    EACH (const Sighting, sighting, incident->sightings) {
        const Report *first = sighting->reports->pdata[0];
        cJSON *event = add_event(events, first->time, "is_report", cJSON_CreateObject());
        json_put_text(event, "builder", first->builder);
        json_put_text(event, "url", first->url);
        json_take_text(event, "label",
                       pull_is_change(sighting->pull) ? phrase_pull(sighting->pull) : NULL);
    }
    if (culprit)
        EACH (const Commit, commit, culprit->related)
            if (commit != incident->closed_by)
                add_commit(events, site, culprit, commit, "is_reference");
    const Health *health = &incident->health;
    add_plain_event(events, health->red ? health->red_seen : 0, "is_red");
    add_plain_event(events, health->green == health->builders ? health->green_since : 0,
                    "is_green");
}

static int compare_events(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const TimelineEvent *)a)->time, ((const TimelineEvent *)b)->time);
}

static void put_timeline(cJSON *model, const Site *site, const Incident *incident)
{
    g_autoptr(GPtrArray) events = list_new(g_free);
    if (incident_is_breakage(incident))
        add_breakage_events(events, site, incident);
    else
        add_plain_event(events, incident->first, "is_first");
    add_commit(events, site, incident->lead->pull, incident->closed_by, "is_closing");
    gint64 last_told =
        incident->sightings->len
            ? ((const Sighting *)incident->sightings->pdata[incident->sightings->len - 1])->first
            : incident->first;
    add_plain_event(events, incident->last > last_told ? incident->last : 0, "is_last");
    add_plain_event(events, incident->recognised, "is_recognised");
    list_sort(events, compare_events);
    cJSON *timeline = json_put_array(model, "timeline");
    EACH (const TimelineEvent, event, events) {
        json_take_text(event->object, "clock",
                       moment_format(event->time, site->zone, "%Y-%m-%d %H:%M"));
        cJSON_AddItemToArray(timeline, event->object);
    }
}

/* The PRs on which a comment can be a note. */
static void put_comment_links(cJSON *model, const Incident *incident)
{
    g_autoptr(GPtrArray) suspects = incident_suspects(incident);
    cJSON *links = cJSON_CreateArray();
    EACH (const Pull, pull, suspects)
        if (pull->number && !pull->repository && pull->url && !incident->closed_by)
            links_append(links, phrase_pull(pull), g_strdup(pull->url));
    json_put_flag(model, "takes_comments", links->child != NULL);
    json_put(model, "comment_on", links);
}

static gboolean write_incident(Site *site, const char *path, const Incident *incident,
                               GError **error)
{
    const Report *shown = incident->lead->reports->pdata[0];
    const Cause *cause = incident->lead->cause;
    cJSON *model = cJSON_CreateObject();
    cards_put(model, "card", site, incident->id);
    cJSON *build = json_put_object(model, "build");
    json_put_text(build, "builder", shown->builder);
    json_put_number(build, "number", shown->number);
    json_put_text(build, "url", shown->url);
    json_put_text(build, "log_url", shown->log_url);
    parts_put_cause(build, cause);
    log_put_excerpt(build, site->store, shown->serial, cause, &(gsize){G_MAXSIZE});
    put_builders(model, site, incident);
    put_passing(model, site, incident);
    put_pulls(model, site, incident);
    put_timeline(model, site, incident);
    put_comment_links(model, incident);
    json_put_flag(model, "in_incident", TRUE);
    json_put_flag(model, "is_noise", !incident_is_breakage(incident));
    const cJSON *card = cards_get(site, incident->id);
    g_autofree char *heading =
        g_strjoin(" ", json_text(card, "label"),
                  json_text(card, incident_is_breakage(incident) ? "damage" : "short_cause"), NULL);
    return page_write(site, &(Page){.path = path, "incident.html", heading}, model, error);
}

gboolean incident_page_write(Site *site, const char *id, GError **error)
{
    g_autofree char *path = site_path_incident(id);
    g_autofree char *present = incidents_find(site->store, id);
    const Incident *incident = g_strcmp0(present, id) == 0 ? cards_incident(site, id) : NULL;
    if (incident)
        return write_incident(site, path, incident, error);
    cJSON *links = cJSON_CreateArray();
    if (present && !g_str_equal(present, id))
        links_append(links, g_strdup(present), site_path_incident(present));
    return page_write_forward(site, path, "This incident has a new page", links, error);
}
