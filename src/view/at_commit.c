#include "view/at_commit.h"

#include "base/list.h"
#include "store/queries.h"
#include "view/card.h"
#include "view/caveats.h"
#include "view/coverage.h"
#include "view/json_model.h"
#include "view/load.h"

#include <string.h>

/* A breakage whose last report is older than this at the commit counts only while it is red.
 * Otherwise one whose fix names nothing would be present for ever. */
#define REACH_DAYS 60

static Selection *load_around(const Context *context, const Commit *commit, GError **error)
{
    /* The week after it is for slow builders. */
    Window span = {commit->time - REACH_DAYS * DAY, commit->time + WEEK, FALSE};
    g_autoptr(GArray) serials = queries_unclosed_at(context->store, commit->time, &span);
    return load_reports(context, &(LoadRequest){WINDOW_ALL, serials, .with_open = TRUE}, error);
}

static gboolean is_present(const Incident *incident, const Commit *commit)
{
    const Pull *culprit = incident->culprit;
    gint64 ended = incident->closed_by              ? incident->closed_by->time
                   : incident->state == STATE_GREEN ? incident->health.green_since
                                                    : WINDOW_NO_END;
    return incident_is_breakage(incident) && !incident->lead->cause->branch &&
           !(culprit && culprit->repository) && incident->began <= commit->time &&
           commit->time < ended;
}

static Choice choose_present(G_GNUC_UNUSED const Report *report, const Failure *failure,
                             gconstpointer commit)
{
    return is_present(failure_incident(failure), commit) ? CHOICE_TAKE : CHOICE_SKIP;
}

static Digest *choose_breakages(const Selection *selection, const Commit *commit)
{
    Digest *digest =
        digest_choose(selection, selection->failures, &WINDOW_ALL, choose_present, commit);
    for (guint i = digest->incidents->len; i-- > 0;)
        if (!is_present(digest->incidents->pdata[i], commit))
            g_ptr_array_remove_index(digest->incidents, i);
    return digest;
}

static void put_commit(cJSON *object, const Commit *commit)
{
    json_put_text(object, "commit", commit->sha);
    json_take_text(object, "short_commit", g_strndup(commit->sha, PHRASE_SHA_DIGITS));
    json_put_text(object, "title", commit->title);
    json_put_known_number(object, "pr", commit->pr);
}

static int compare_commits(gconstpointer a, gconstpointer b)
{
    const Commit *first = a, *second = b;
    int order = COMPARE(first->time, second->time);
    return order ? order : strcmp(first->sha, second->sha);
}

static cJSON *model_of(const View *view, const Commit *commit)
{
    const GPtrArray *incidents = view->digest->incidents;
    cJSON *model = cJSON_CreateObject();
    put_commit(model, commit);
    json_take_text(model, "when", phrase_at(&(TimeFormat){.zone = view->zone}, commit->time));
    json_take_text(model, "count",
                   incidents->len ? phrase_count(incidents->len, "breakage") : NULL);
    json_put_number(model, "reach_days", REACH_DAYS);
    caveats_put(model, view);
    cJSON *breakages = json_put_array(model, "breakages");
    g_autoptr(GPtrArray) closing = g_ptr_array_new(), stated = g_ptr_array_new();
    EACH (const Incident, incident, incidents) {
        cJSON_AddItemToArray(breakages, card_for_show(view, incident));
        EACH (const FixPart, part, incident->parts) {
            if (part->commit->time > commit->time && !g_ptr_array_find(closing, part->commit, NULL))
                g_ptr_array_add(closing, (gpointer)part->commit);
            if (!part->is_guess)
                g_ptr_array_add(stated, (gpointer)part->commit);
        }
    }
    list_sort(closing, compare_commits);
    json_put_flag(model, "has_picks", closing->len > 0);
    cJSON *picks = json_put_array(model, "picks");
    g_autoptr(GPtrArray) guesses = list_new(g_free);
    EACH (const Commit, pick, closing) {
        put_commit(json_append_object(picks), pick);
        if (!g_ptr_array_find(stated, pick, NULL))
            g_ptr_array_add(guesses, g_strndup(pick->sha, PHRASE_SHA_DIGITS));
    }
    g_autofree char *names = phrase_some(guesses, G_MAXUINT);
    json_take_text(
        model, "guesses",
        guesses->len ? g_strconcat(names, guesses->len == 1 ? " is a guess" : " are guesses", NULL)
                     : NULL);
    return model;
}

char *at_commit_describe(const Context *context, const Commit *commit, gboolean as_json,
                         GError **error)
{
    g_autoptr(Selection) loaded = load_around(context, commit, error);
    if (!loaded)
        return NULL;
    g_autoptr(Digest) digest = choose_breakages(loaded, commit);
    g_autoptr(GPtrArray) caveats = caveats_load(context, &WINDOW_UP_TO_NOW);
    View view = {.digest = digest,
                 .config = context->config,
                 .zone = context->config->digest.timezone,
                 .set_aside = loaded->set_aside,
                 .caveats = caveats};
    g_autoptr(cJSON) model = as_json ? json_digest(&view) : model_of(&view, commit);
    if (as_json)
        json_put_text(model, "commit", commit->sha);
    json_take_text(model, "unreached", coverage_describe_unreached(view.config, loaded, commit));
    return as_json ? json_print(model, TRUE)
                   : templates_render(context->templates, "show-commit.txt", model, error);
}
