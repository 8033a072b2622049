#include "view/builder_scope.h"

#include "base/list.h"
#include "base/text.h"
#include "view/builder_status.h"

static gboolean names_builder(const Filter *filter, const char *name)
{
    EACH (const char, pattern, filter->values[FILTER_BUILDER])
        if (text_matches(pattern, name))
            return TRUE;
    return FALSE;
}

static gboolean filter_reaches(const Filter *filter, const char *name, BuilderScope scope)
{
    guint patterns = filter->values[FILTER_BUILDER]->len;
    if (patterns ? !names_builder(filter, name) : scope >= SCOPE_NAMED)
        return FALSE;
    return scope == SCOPE_WHOLE ? filter_count_values(filter) == patterns
                                : scope != SCOPE_FOLLOWED || !filter_has(filter, FILTER_AUTHOR);
}

static gboolean is_in_scope(const View *view, const char *name, BuilderScope scope)
{
    if (!view->rules)
        return view->filter ? filter_reaches(view->filter, name, scope) : scope < SCOPE_NAMED;
    EACH (const Rule, rule, view->rules)
        if (filter_reaches(rule->filter, name, scope))
            return TRUE;
    return FALSE;
}

GPtrArray *builder_scope_list(const View *view, BuilderScope scope)
{
    GPtrArray *states = g_ptr_array_new();
    EACH (BuilderState, state, view->digest->selection->builders)
        if (is_in_scope(view, state->name, scope) && builder_status_is_watched(view->config, state))
            g_ptr_array_add(states, state);
    return states;
}

BuildCounts builder_scope_count(const View *view, const BuilderState *state)
{
    const Selection *selection = view->digest->selection;
    if (view->only_open || !view->outline)
        return state->red_since
                   ? selection_count_builds(selection, state,
                                            &(Window){state->red_since, WINDOW_NO_END, FALSE})
                   : (BuildCounts){0};
    /* The digest closes an open end at its first or last report, and builds fail beyond those. */
    Window window = view->digest->window;
    if (selection->window.since == WINDOW_NO_START)
        window.since = WINDOW_NO_START;
    if (selection->window.until == WINDOW_NO_END)
        window.until = WINDOW_NO_END;
    return selection_count_builds(selection, state, &window);
}

const DigestBuilder *builder_scope_reports(const View *view, const char *name)
{
    EACH (const DigestBuilder, builder, view->digest->builders)
        if (g_str_equal(builder->name, name))
            return builder;
    return NULL;
}

static void add_unlisted(Unlisted *sum, const View *view, const BuilderState *state)
{
    BuildCounts counts = builder_scope_count(view, state);
    const DigestBuilder *builder = counts.failed ? builder_scope_reports(view, state->name) : NULL;
    int all = MAX(counts.failed - (builder ? (int)builder->reports->len : 0), 0);
    int unplaced = MIN(counts.unplaced, all), unread = MIN(counts.unread, all - unplaced);
    gboolean is_whole = !view->only_open && is_in_scope(view, state->name, SCOPE_WHOLE);
    *(is_whole ? &sum->nothing_new : &sum->filtered) += all - unplaced - unread;
    sum->unplaced += unplaced;
    sum->unread += unread;
    sum->all += all;
    sum->builders += all && !builder;
}

Unlisted builder_scope_unlisted(const View *view, const BuilderState *only)
{
    Unlisted sum = {0};
    if (only) {
        add_unlisted(&sum, view, only);
        return sum;
    }
    g_autoptr(GPtrArray) states = builder_scope_list(view, SCOPE_WHOLE);
    EACH (const BuilderState, state, states)
        add_unlisted(&sum, view, state);
    return sum;
}

static void add_clause(GPtrArray *clauses, int count, const char *of_one, const char *of_several)
{
    if (count)
        g_ptr_array_add(clauses, g_strdup_printf("%d %s", count, count == 1 ? of_one : of_several));
}

char *builder_scope_describe(const Unlisted *unlisted)
{
    g_autoptr(GPtrArray) clauses = list_new(g_free);
    add_clause(clauses, unlisted->nothing_new, "showed nothing new", "showed nothing new");
    add_clause(clauses, unlisted->unplaced, "could not be placed on the branch",
               "could not be placed on the branch");
    add_clause(clauses, unlisted->unread, "is unread", "are unread");
    add_clause(clauses, unlisted->filtered, "is not listed here", "are not listed here");
    return clauses->len ? list_join(clauses, ", ") : NULL;
}

char *builder_scope_silence(const View *view)
{
    guint watched = 0, others = 0;
    EACH (const BuilderState, state, view->digest->selection->builders)
        if (is_in_scope(view, state->name, SCOPE_ANY))
            *(builder_status_is_watched(view->config, state) ? &watched : &others) += 1;
    gboolean is_watching = view->config->buildbot.watch != NULL;
    if (is_watching && !view->digest->selection->builders->len)
        return g_strdup("No build has been read yet, so silence does not mean green.");
    if (!is_watching && !view->is_personal && !view->filtered)
        return g_strdup(
            "Without watching, no commit is known good, and silence does not mean green.");
    if (!watched)
        return g_strdup(
            "Builds of several commits are not reported, so silence does not mean green.");
    g_autofree char *count = phrase_count(others, "builder");
    return others ? g_strdup_printf("%s %s not watched, and there silence does not mean green.",
                                    count, others == 1 ? "is" : "are")
                  : NULL;
}
