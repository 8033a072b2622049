#include "view/history.h"

#include "base/list.h"
#include "view/phrase.h"

static char *event_of(const TimeFormat *clock, const char *what, const Commit *commit)
{
    g_autofree char *when = phrase_at(clock, commit->time);
    g_autofree char *pr = commit->pr ? g_strdup_printf(" (#%d)", commit->pr) : g_strdup("");
    return g_strdup_printf("%s %s in %.*s%s", what, when, PHRASE_SHA_DIGITS, commit->sha, pr);
}

static void put_events(cJSON *object, const TimeFormat *clock, const Pull *pull)
{
    g_autoptr(GPtrArray) events = list_new(g_free);
    if (pull->commit)
        g_ptr_array_add(events, event_of(clock, "Merged", pull->commit));
    EACH (const Commit, commit, pull->related) {
        const char *what = g_ptr_array_find(pull->reverts, commit, NULL)   ? "Reverted"
                           : g_ptr_array_find(pull->relands, commit, NULL) ? "Relanded"
                           : g_ptr_array_find(pull->fixes, commit, NULL)   ? "Fixed"
                                                                           : NULL;
        if (what)
            g_ptr_array_add(events, event_of(clock, what, commit));
    }
    json_put_strings(object, "events", events);
}

static cJSON *failure_of(const TimeFormat *clock, const Failure *failure)
{
    cJSON *object = json_failure(failure);
    json_take_text(object, "health", phrase_sentence(phrase_health(clock, failure->reports)));
    cJSON *build = cJSON_GetObjectItemCaseSensitive(object, "builds")->child;
    EACH (Report, report, failure->reports) {
        g_autoptr(GPtrArray) alone = g_ptr_array_new();
        g_ptr_array_add(alone, report);
        json_take_text(build, "when", moment_format(report->time, clock->zone, "%Y-%m-%d %H:%M"));
        json_take_text(build, "state", phrase_health(clock, alone));
        build = build->next;
    }
    return object;
}

cJSON *history_model(const Digest *digest, GTimeZone *zone)
{
    TimeFormat clock = {zone, NULL};
    cJSON *model = cJSON_CreateObject();
    cJSON *prs = json_put_array(model, "prs");
    EACH (const DigestPull, entry, digest->pulls) {
        cJSON *pull = json_pull(entry->pull);
        json_put_flag(pull, "first", !prs->child);
        json_put_text(pull, "author_label", person_label(entry->pull->author));
        put_events(pull, &clock, entry->pull);
        cJSON *failures = json_put_array(pull, "failures");
        EACH (const Failure, failure, entry->failures)
            cJSON_AddItemToArray(failures, failure_of(&clock, failure));
        cJSON_AddItemToArray(prs, pull);
    }
    return model;
}
