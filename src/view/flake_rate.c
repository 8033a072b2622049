#include "view/flake_rate.h"

#include "base/list.h"
#include "store/standing.h"
#include "view/phrase.h"

FlakeRate flake_rate_of(const Selection *selection, const Incident *flake)
{
    gint64 end = MIN(window_end(&selection->window), selection->as_of + 1);
    Window week = {end - WEEK, end, FALSE};
    FlakeRate rate = {0};
    EACH (const char, name, flake->extent.builders) {
        int failed = standing_count_failed(selection->store, flake->id, name, week.since, end);
        rate.all += failed;
        rate.before +=
            standing_count_failed(selection->store, flake->id, name, week.since - WEEK, week.since);
        const BuilderState *state = selection_builder(selection, name);
        int builds =
            state && state->watched_since ? selection_count_builds(selection, state, &week).all : 0;
        rate.builds += builds;
        rate.failed += MIN(failed, builds);
    }
    return rate;
}

void flake_rate_put(cJSON *object, const Selection *selection, const Incident *incident)
{
    FlakeRate rate = incident->verdict == VERDICT_RECURRING && selection->builders->len
                         ? flake_rate_of(selection, incident)
                         : (FlakeRate){0};
    if (!rate.builds) {
        json_put_text(object, "rate", NULL);
        return;
    }
    cJSON *counts = json_put_object(object, "rate");
    json_put_number(counts, "failed", rate.failed);
    json_put_number(counts, "builds", rate.builds);
}

static gboolean is_watched(const FlakeRate *rate)
{
    return rate->failed && rate->failed == rate->all;
}

char *flake_rate_describe(const FlakeRate *rate)
{
    if (is_watched(rate))
        return g_strdup_printf("%d of %d builds", rate->failed, rate->builds);
    return rate->all ? phrase_count(rate->all, "build") : NULL;
}

char *flake_rate_describe_fully(const FlakeRate *rate)
{
    g_autofree char *builds = flake_rate_describe(rate);
    g_autofree char *share =
        is_watched(rate)
            ? g_strdup_printf(" (%d%%)",
                              MAX((100 * rate->failed + rate->builds / 2) / rate->builds, 1))
            : NULL;
    return g_strdup_printf("%s in 7 days%s, %d the week before", builds ? builds : "no build",
                           share ? share : "", rate->before);
}
