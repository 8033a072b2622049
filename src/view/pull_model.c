#include "view/pull_model.h"

#include "base/list.h"
#include "view/card.h"
#include "view/json_model.h"
#include "view/phrase.h"
#include "view/revert_card.h"

static char *event_of(const TimeFormat *clock, const char *what, const Commit *commit)
{
    g_autofree char *when = phrase_at(clock, commit->time);
    g_autofree char *pr = commit->pr ? g_strdup_printf(" (#%d)", commit->pr) : g_strdup("");
    g_autofree char *reason =
        commit->intent.action == ACTION_REVERT ? revert_card_reason(commit) : NULL;
    g_autofree char *quoted = reason ? g_strdup_printf(": \"%s\"", reason) : g_strdup("");
    return g_strdup_printf("%s %s in %.*s%s%s", what, when, PHRASE_SHA_DIGITS, commit->sha, pr,
                           quoted);
}

static void put_events(cJSON *object, const TimeFormat *clock, const Pull *pull)
{
    const PullOutcome *outcome = &pull->outcome;
    g_autoptr(GPtrArray) events = list_new(g_free);
    if (pull->commit)
        g_ptr_array_add(events, event_of(clock, "Merged", pull->commit));
    EACH (const Commit, commit, pull->related) {
        const char *what = g_ptr_array_find(outcome->reverts, commit, NULL)   ? "Reverted"
                           : g_ptr_array_find(outcome->relands, commit, NULL) ? "Relanded"
                           : g_ptr_array_find(outcome->fixes, commit, NULL)   ? "Fix merged"
                                                                              : NULL;
        if (what)
            g_ptr_array_add(events, event_of(clock, what, commit));
    }
    json_put_strings(object, "events", events);
}

/* A flake can be on thousands of PRs, so `cards` keeps the first card of each incident. */
static void put_card(cJSON *object, const View *view, GHashTable *cards, const Incident *incident)
{
    cJSON *card = g_hash_table_lookup(cards, incident);
    if (card) {
        json_put(object, "card", cJSON_CreateObjectReference(card->child));
    } else {
        json_put(object, "card", card = card_for_show(view, incident));
        g_hash_table_insert(cards, (gpointer)incident, card);
    }
}

static void put_health(cJSON *object, const TimeFormat *clock, const Failure *failure)
{
    const Incident *incident = failure_incident(failure);
    gboolean is_breakage = incident_is_breakage(incident);
    Health health =
        is_breakage ? incident->health : incident_health(failure->reports, failure->cause->id);
    json_take_text(object, "health",
                   phrase_sentence(phrase_health_as(clock, &health, incident->first,
                                                    is_breakage ? HEALTH_WITH_AGE : HEALTH_PLAIN)));
    json_put_flag(object, "red", health.red > 0);
}

cJSON *pull_model_build(const TimeFormat *clock, const Pull *pull, const Report *report)
{
    cJSON *build = json_build(report, pull);
    json_take_text(build, "when", moment_format(report->time, clock->zone, "%Y-%m-%d %H:%M"));
    json_take_text(build, "state", phrase_recovery(clock, report_recovery(report, NULL)));
    return build;
}

cJSON *pull_model_heading(const TimeFormat *clock, const Pull *pull)
{
    cJSON *model = json_pull(pull);
    json_take_text(model, "label", phrase_pull(pull));
    json_put_text(model, "author_label", person_label(pull->author));
    put_events(model, clock, pull);
    return model;
}

static cJSON *model_of(const View *view, const DigestPull *entry, GHashTable *cards)
{
    TimeFormat clock = phrase_clock(view);
    clock.window = NULL;
    cJSON *model = pull_model_heading(&clock, entry->pull);
    cJSON *failures = json_put_array(model, "failures");
    EACH (const Failure, failure, entry->failures) {
        cJSON *object = json_failure(failure, view->zone);
        cJSON_AddItemToArray(failures, object);
        put_card(object, view, cards, failure_incident(failure));
        put_health(object, &clock, failure);
        cJSON *builds = json_put_array(object, "builds");
        EACH (const Report, report, failure->reports)
            cJSON_AddItemToArray(builds, pull_model_build(&clock, entry->pull, report));
    }
    return model;
}

cJSON *pull_model_put_all(cJSON *model, const View *view)
{
    g_autoptr(GHashTable) cards = g_hash_table_new(NULL, NULL);
    cJSON *prs = json_put_array(model, "prs");
    EACH (const DigestPull, entry, view->digest->pulls)
        cJSON_AddItemToArray(prs, model_of(view, entry, cards));
    return prs;
}
