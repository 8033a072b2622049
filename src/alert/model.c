#include "alert/model.h"

#include "base/list.h"
#include "base/text.h"
#include "view/card.h"
#include "view/revert_card.h"

#define SUBJECT_CHARS 110
#define NAMED 3

/* Takes `news`. */
static void put_subject(cJSON *model, const View *view, char *news)
{
    g_autofree char *whole = news;
    g_autofree char *headline = text_truncate(whole, SUBJECT_CHARS);
    const char *prefix = view->config->digest.subject_prefix;
    json_take_text(model, "subject", g_strconcat(prefix, *prefix ? " " : "", headline, NULL));
}

static const char *text_of(const cJSON *card, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(card, key));
}

cJSON *alert_model_topic(const View *view, const Topic *topic)
{
    const Incident *incident = outline_lead(topic);
    const Cause *cause = incident->lead->cause;
    CardContext context = card_context(view);
    context.full = incident_is_breakage(incident);
    cJSON *model = cJSON_CreateObject(), *card = card_of_topic(&context, topic);
    card_set_form(card, FORM_SHORT);
    if (topic->section == SECTION_MACHINE) {
        json_put(model, "machine", card);
        g_autofree char *workers = phrase_workers(incident->extent.workers);
        put_subject(model, view,
                    g_strdup_printf("Machine trouble on %s: %s", workers, cause->summary));
    } else {
        json_put(model, "breakage", card);
        g_autofree char *what = phrase_what_broke(cause);
        put_subject(model, view,
                    g_strdup_printf("%s %s %s: %s", text_of(card, "label"),
                                    topic->pull ? "broke" : "failed in", what, cause->summary));
    }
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

static char *describe_closing(const Incident *incident, const char *closing)
{
    g_autofree char *culprit = incident->culprit ? phrase_pull(incident->culprit) : NULL;
    g_autofree char *what = phrase_what_broke(incident->lead->cause);
    return culprit ? g_strdup_printf("%s broke %s; %s.", culprit, what, closing)
                   : g_strdup_printf("The failure in %s is over: %s.", what, closing);
}

cJSON *alert_model_follow_up(const View *view, const Incident *incident, gboolean has_moved,
                             const GPtrArray *others)
{
    CardContext context = card_context(view);
    cJSON *model = card_new(&context, incident);
    json_put_flag(model, "moved", has_moved);
    json_take_text(model, "news",
                   has_moved ? describe_move(incident)
                             : describe_closing(incident, text_of(model, "resolution")));
    if (!has_moved)
        json_put(model, "by",
                 cJSON_Duplicate(cJSON_GetObjectItemCaseSensitive(model, "closed_by"), TRUE));
    cJSON *open = json_put_array(model, "still_open");
    for (guint i = 0; i < MIN(others->len, NAMED); i++)
        cJSON_AddItemToArray(open, card_new(&context, others->pdata[i]));
    json_put_number(model, "more_open", others->len - MIN(others->len, NAMED));
    return model;
}

void alert_model_reply_to(cJSON *model, const char *subject)
{
    cJSON_DeleteItemFromObjectCaseSensitive(model, "subject");
    json_take_text(model, "subject", g_strconcat("Re: ", subject, NULL));
}
