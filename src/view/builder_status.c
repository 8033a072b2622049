#include "view/builder_status.h"

#include "base/list.h"
#include "base/text.h"

static char *describe_standing(const TimeFormat *clock, const BuilderState *state)
{
    g_autofree char *red = state->red_since ? phrase_time(clock, state->red_since) : NULL;
    /* With no pass seen, it may have been red before watching began. */
    if (!state->green_revision)
        return g_strdup_printf("Red since %s or earlier.", red);
    g_autofree char *green = phrase_at(clock, state->green_time);
    return red ? g_strdup_printf("Red since %s. Its last green commit is %.*s, built %s.", red,
                                 PHRASE_SHA_DIGITS, state->green_revision, green)
               : g_strdup_printf("Green now. Its last green commit is %.*s, built %s.",
                                 PHRASE_SHA_DIGITS, state->green_revision, green);
}

void builder_status_put(cJSON *object, const Config *config, const TimeFormat *clock,
                        const BuilderState *state)
{
    gboolean is_watched = state && build_is_watched(config->buildbot.watch, state->name);
    json_put_flag(object, "watched", is_watched);
    static const char *const names[] = {
        [STATUS_GREEN] = "green", [STATUS_RED] = "red", [STATUS_UNKNOWN] = "unknown"};
    json_put_text(object, "status", is_watched ? names[build_status(state)] : NULL);
    if (!is_watched || !state->ended)
        return;
    json_put_flag(object, "red_now", state->red_since != 0);
    json_put_time(object, "red_since", state->red_since);
    json_take_text(object, "standing", describe_standing(clock, state));
    if (!state->green_revision)
        return;
    cJSON *green = json_put_object(object, "last_green");
    json_put_text(green, "commit", state->green_revision);
    json_take_text(green, "short_commit", g_strndup(state->green_revision, PHRASE_SHA_DIGITS));
    json_take_text(green, "url", project_page(&config->project, 0, state->green_revision));
    json_put_time(green, "time", state->green_time);
}

const BuilderState *builder_status_find(const View *view, const char *name)
{
    EACH (const BuilderState, state, view->digest->selection->builders)
        if (g_str_equal(state->name, name))
            return state;
    return NULL;
}

static gboolean names_builder(const Filter *filter, const char *name)
{
    EACH (const char, pattern, filter->values[FILTER_BUILDER])
        if (text_matches(pattern, name))
            return TRUE;
    return FALSE;
}

/* The reader's filters, as const Filter *; none if the reader gets everything. */
static GPtrArray *filters_of(const View *view)
{
    GPtrArray *filters = g_ptr_array_new();
    if (view->filter)
        g_ptr_array_add(filters, (gpointer)view->filter);
    if (view->rules)
        EACH (const Rule, rule, view->rules)
            g_ptr_array_add(filters, rule->filter);
    return filters;
}

gboolean builder_status_is_followed(const View *view, const char *name)
{
    g_autoptr(GPtrArray) filters = filters_of(view);
    EACH (const Filter, filter, filters)
        if (names_builder(filter, name) && !filter_has(filter, FILTER_AUTHOR))
            return TRUE;
    return FALSE;
}

static gboolean is_asked_for(const GPtrArray *filters, const char *name)
{
    EACH (const Filter, filter, filters)
        if (!filter_has(filter, FILTER_BUILDER) || names_builder(filter, name))
            return TRUE;
    return filters->len == 0;
}

char *builder_status_silence(const View *view)
{
    g_autoptr(GPtrArray) filters = filters_of(view);
    guint watched = 0, others = 0;
    EACH (const BuilderState, state, view->digest->selection->builders)
        if (is_asked_for(filters, state->name))
            *(build_is_watched(view->config->buildbot.watch, state->name) ? &watched : &others) +=
                1;
    if (!watched)
        return g_strdup(
            "Builds of several commits are not reported, so silence does not mean green.");
    g_autofree char *count = phrase_count(others, "builder");
    return others ? g_strdup_printf("%s %s not watched, and there silence does not mean green.",
                                    count, others == 1 ? "is" : "are")
                  : NULL;
}
