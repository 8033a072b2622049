#include "view/alert_model.h"

#include "base/list.h"
#include "base/text.h"
#include "view/entry.h"
#include "view/reason.h"
#include "view/revert_card.h"

#define SUBJECT_CHARS 110
#define CAUSE_CHARS 148
#define NAMED 3

/* Takes `news`. */
static void put_subject(cJSON *model, const View *view, char *news)
{
    g_autofree char *whole = news;
    g_autofree char *headline = text_truncate(whole, SUBJECT_CHARS);
    const char *prefix = view->config->digest.subject_prefix;
    json_take_text(model, "subject", g_strconcat(prefix, *prefix ? " " : "", headline, NULL));
}

static char *short_cause(const Cause *cause)
{
    g_autofree char *words = phrase_cause(cause);
    return text_truncate(words, CAUSE_CHARS);
}

static void put_breakage(cJSON *model, const View *view, const Topic *topic)
{
    const Cause *cause = outline_lead(topic)->lead->cause;
    cJSON *card = card_topic(view, topic);
    json_put(model, "breakage", card);
    const Commit *commit = topic->pull ? topic->pull->commit : NULL;
    json_put_text(card, "commit", commit ? commit->sha : NULL);
    g_autofree char *label = card_label(topic);
    g_autofree char *what = phrase_what_broke(cause);
    put_subject(model, view,
                g_strdup_printf("%s %s %s: %s", label, topic->pull ? "broke" : "failed in", what,
                                cause->summary));
}

static void put_machine(cJSON *model, const View *view, const Topic *topic)
{
    json_put(model, "machine", card_noise(view, topic, 0));
    g_autofree char *workers = phrase_workers(outline_lead(topic)->extent.workers);
    put_subject(model, view,
                g_strdup_printf("Machine trouble on %s: %s", workers,
                                outline_lead(topic)->lead->cause->summary));
}

cJSON *alert_model_topic(const View *view, const Topic *topic)
{
    cJSON *model = cJSON_CreateObject();
    if (topic->section == SECTION_MACHINE)
        put_machine(model, view, topic);
    else
        put_breakage(model, view, topic);
    return model;
}

cJSON *alert_model_reverts(const View *view, const GPtrArray *reverts)
{
    TimeFormat clock = phrase_clock(view);
    cJSON *model = cJSON_CreateObject();
    cJSON *cards = json_put_array(model, "pulls");
    g_autoptr(GPtrArray) pulls = g_ptr_array_new();
    EACH (const Revert, revert, reverts) {
        cJSON_AddItemToArray(cards, revert_card(view->config, &clock, revert));
        g_ptr_array_add(pulls, (gpointer)revert->pull);
    }
    const Revert *first = reverts->pdata[0];
    json_put(model, "by", revert_card_commit(view->config, &clock, first->pull, first->commit));
    g_autofree char *names = phrase_pulls(pulls, NAMED);
    const char *title = pulls->len == 1 ? first->pull->title : NULL;
    g_autofree char *news =
        g_strconcat(names, pulls->len == 1 ? " was" : " were", " reverted", NULL);
    json_put_text(model, "news", news);
    put_subject(model, view, g_strjoin(": ", news, title, NULL));
    return model;
}

static char *describe_move(const Incident *incident)
{
    g_autofree char *what = phrase_what_broke(incident->lead->cause);
    if (!incident_is_breakage(incident))
        return g_strdup_printf("The failure in %s now looks like %s.", what,
                               incident->verdict == VERDICT_MACHINE ? "machine trouble"
                                                                    : "a flake");
    g_autofree char *culprit = incident->culprit ? phrase_pull(incident->culprit) : NULL;
    return g_strdup_printf("The failure in %s now points to %s instead.", what,
                           culprit ? culprit : "an earlier commit");
}

static void put_move(cJSON *model, const View *view, const Incident *incident)
{
    cJSON *moved = cJSON_CreateObject();
    if (incident->culprit)
        revert_card_put_pull(moved, incident->culprit);
    json_take_text(moved, "reason", reason_of_sighting(incident->lead, view->zone));
    json_put(model, "moved", moved);
    json_take_text(model, "news", describe_move(incident));
}

static void put_closing(cJSON *model, const View *view, const Incident *incident)
{
    TimeFormat clock = phrase_clock(view);
    g_autofree char *closing = phrase_closing(&clock, incident);
    g_autofree char *culprit = incident->culprit ? phrase_pull(incident->culprit) : NULL;
    g_autofree char *what = phrase_what_broke(incident->lead->cause);
    json_take_text(model, "news",
                   culprit ? g_strdup_printf("%s broke %s; %s.", culprit, what, closing)
                           : g_strdup_printf("The failure in %s is over: %s.", what, closing));
    json_put(model, "by",
             revert_card_commit(view->config, &clock, incident->lead->pull, incident->closed_by));
}

cJSON *alert_model_follow_up(const View *view, const Incident *incident, gboolean has_moved,
                             const GPtrArray *others)
{
    cJSON *model = cJSON_CreateObject();
    if (has_moved)
        put_move(model, view, incident);
    else
        put_closing(model, view, incident);
    cJSON *open = json_put_array(model, "still_open");
    for (guint i = 0; i < MIN(others->len, NAMED); i++) {
        const Sighting *lead = ((const Incident *)others->pdata[i])->lead;
        cJSON *card = json_append_object(open);
        json_take_text(card, "label", phrase_pull(lead->pull));
        json_take_text(card, "cause", short_cause(lead->cause));
        json_put_text(card, "build_url", ((const Report *)lead->reports->pdata[0])->url);
    }
    json_put_number(model, "more_open", others->len - MIN(others->len, NAMED));
    return model;
}

void alert_model_reply_to(cJSON *model, const char *subject)
{
    cJSON_DeleteItemFromObjectCaseSensitive(model, "subject");
    json_take_text(model, "subject", g_strconcat("Re: ", subject, NULL));
}
