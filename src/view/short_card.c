#include "view/short_card.h"

#include "base/list.h"
#include "base/text.h"
#include "view/discussion.h"
#include "view/phrase.h"
#include "view/reason.h"

#define CAUSE_CHARS 148 /* two lines */
#define ECHOES_NAMED 4
#define TITLE_CHARS 80

/* The other PRs that `incidents` (const Incident *) were reported on, as a sentence; or NULL. */
static char *also_reported(const GPtrArray *incidents)
{
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    EACH (const Incident, incident, incidents)
        EACH (const Sighting, sighting, incident->sightings)
            if (sighting->verdict == VERDICT_INHERITED && sighting->pull->number &&
                !g_ptr_array_find(others, sighting->pull, NULL))
                g_ptr_array_add(others, (gpointer)sighting->pull);
    g_autofree char *names = phrase_pulls(others, ECHOES_NAMED);
    return others->len ? g_strdup_printf("Also reported on %s.", names) : NULL;
}

/* `incidents` starts with the one that gives the reason. */
static char *reason_with_echoes(const View *view, const Topic *topic, const GPtrArray *incidents)
{
    if (topic->section == SECTION_INHERITED)
        return reason_of_failure(topic->failures->pdata[0], view->zone);
    g_autofree char *reason =
        reason_of_sighting(((const Incident *)incidents->pdata[0])->lead, view->zone);
    g_autofree char *also = also_reported(incidents);
    return g_strjoin(" ", reason, also, NULL);
}

char *short_card_reason(const View *view, const Topic *topic, const Incident *incident)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, (gpointer)incident);
    return reason_with_echoes(view, topic, alone);
}

/* The causes in `reports` besides the lead's own. Flakes and machine faults do not count. */
static guint count_more_causes(const View *view, const Topic *topic, const GPtrArray *reports)
{
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Report, report, reports)
        EACH (const Cause, cause, report->causes)
            if (selection_verdict(view->digest->selection, report, cause) < VERDICT_RECURRING)
                g_hash_table_add(ids, cause->id);
    g_hash_table_remove(ids, outline_lead(topic)->lead->cause->id);
    return g_hash_table_size(ids);
}

/* "11 builders since 03:12, 9 still red: clang-x86_64-debian-fast and 10 more" */
static char *describe_spread(const TimeFormat *clock, const GPtrArray *reports)
{
    const Report *first = reports->pdata[0];
    g_autoptr(GPtrArray) builders = report_builders(reports);
    g_autofree char *health = phrase_health_briefly(clock, reports);
    const char *comma = health ? ", " : "";
    g_autofree char *when =
        builders->len == 1 ? phrase_at(clock, first->time) : phrase_time(clock, first->time);
    if (builders->len == 1)
        return g_strconcat("On ", first->builder, " ", when, comma, health, NULL);
    g_autofree char *names = phrase_some(builders, builders->len == 2 ? 2 : 1);
    return g_strdup_printf("%u builders since %s%s%s: %s", builders->len, when, comma,
                           health ? health : "", names);
}

static const char *verb_of(const Topic *topic)
{
    const Incident *lead = outline_lead(topic);
    if (topic->section == SECTION_INHERITED)
        return "was hit by the failure of";
    if (!topic->pull)
        return "failed in";
    return lead->verdict == VERDICT_LIKELY ? "broke" : "may have broken";
}

/* What follows the PR's number in a line: "broke merge.ll on 9 builders" */
static char *describe_damage(const Topic *topic, const GPtrArray *reports, guint more_causes)
{
    const Incident *lead = outline_lead(topic);
    g_autofree char *what = phrase_what_broke(lead->lead->cause);
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%s %s", verb_of(topic), what);
    g_autoptr(GPtrArray) builders = report_builders(reports);
    g_autofree char *culprit = lead->culprit ? phrase_pull(lead->culprit) : NULL;
    if (topic->section == SECTION_INHERITED) {
        g_string_append_printf(line, ", which came with %s",
                               culprit ? culprit : "an earlier commit");
        return g_string_free(line, FALSE);
    }
    if (more_causes)
        g_string_append_printf(line, " and %u more", more_causes);
    if (builders->len > 1)
        g_string_append_printf(line, " on %u builders", builders->len);
    else if (pull_is_change(lead->lead->pull))
        g_string_append_printf(line, " on %s", (const char *)builders->pdata[0]);
    g_autoptr(GPtrArray) suspects = g_ptr_array_new();
    EACH (const Suspect, suspect, lead->lead->suspects)
        g_ptr_array_add(suspects, (gpointer)suspect->pull);
    g_autofree char *names = phrase_pulls(suspects, SIGHTING_SUSPECTS);
    if (suspects->len)
        g_string_append_printf(line, " (suspect%s: %s)", text_plural(suspects->len), names);
    return g_string_free(line, FALSE);
}

/* "reverted at 03:40 by #300391", "still red, after 2 days", or NULL. */
static char *describe_standing(const TimeFormat *clock, const Topic *topic,
                               const GPtrArray *reports)
{
    const Incident *lead = outline_lead(topic);
    g_autofree char *closing = phrase_closing(clock, lead);
    if (closing && !incident_health(reports).red)
        return g_steal_pointer(&closing);
    g_autofree char *health = phrase_health_and_age(clock, reports);
    return closing ? g_strconcat(closing, ", but ", health, NULL) : g_steal_pointer(&health);
}

cJSON *short_card(const View *view, const Topic *topic)
{
    const Sighting *lead = outline_lead(topic)->lead;
    TimeFormat clock = phrase_clock(view);
    g_autoptr(GPtrArray) reports = outline_reports(topic);
    guint more = count_more_causes(view, topic, reports);
    g_autofree char *cause = phrase_cause(lead->cause);

    cJSON *card = cJSON_CreateObject();
    json_take_text(card, "cause", text_truncate(cause, CAUSE_CHARS));
    json_take_text(card, "more_causes", more ? phrase_count(more, "more cause") : NULL);
    json_take_text(card, "spread", describe_spread(&clock, reports));
    json_take_text(card, "reason", reason_with_echoes(view, topic, topic->incidents));
    json_put_text(card, "reproduce",
                  topic->section == SECTION_ATTENTION ? lead->cause->reproduce : NULL);
    const Report *report = lead->reports->pdata[0];
    json_put_text(card, "build_url", report->log_url ? report->log_url : report->url);
    json_take_text(card, "damage", describe_damage(topic, reports, more));
    json_take_text(card, "standing", describe_standing(&clock, topic, reports));
    json_put_flag(card, "red", incident_health(reports).red > 0);
    short_card_put_suspects(card, &clock, lead);
    discussion_put(card, view->config, &clock, outline_lead(topic));
    return card;
}

void short_card_put_suspects(cJSON *object, const TimeFormat *clock, const Sighting *sighting)
{
    cJSON *all = json_put_array(object, "suspects");
    EACH (const Suspect, suspect, sighting->suspects) {
        const Pull *pull = suspect->pull;
        cJSON *entry = json_append_object(all);
        json_take_text(entry, "label", phrase_pull(pull));
        json_put_text(entry, "url", pull->url);
        json_take_text(entry, "title", text_truncate(pull->title, TITLE_CHARS));
        json_put_text(entry, "author", person_label(pull->author));
        json_take_text(entry, "reason", reason_of_suspect(suspect));
        json_take_text(entry, "resolution", phrase_resolution(clock, pull));
    }
}
