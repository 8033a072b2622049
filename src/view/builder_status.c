#include "view/builder_status.h"

#include "base/list.h"
#include "store/builders.h"
#include "store/commits.h"
#include "store/standing.h"

StatusContext builder_status_context(const View *view)
{
    const Selection *selection = view->digest->selection;
    return (StatusContext){view->config, selection->store, phrase_clock(view), selection->polled,
                           selection->now};
}

gboolean builder_status_is_outdated(const StatusContext *context)
{
    return context->now - context->polled > BUILDER_STATUS_CURRENT;
}

gboolean builder_status_is_watched(const Config *config, const BuilderState *state)
{
    return state && build_is_watched(config->buildbot.watch, state->name);
}

GPtrArray *builder_status_all_watched(const Config *config, Store *store)
{
    GPtrArray *builders = builders_all(store);
    for (guint i = builders->len; i-- > 0;)
        if (!builder_status_is_watched(config, builders->pdata[i]))
            g_ptr_array_remove_index(builders, i);
    return builders;
}

char *builder_status_doubt(const StatusContext *context, const BuilderState *state)
{
    if (!context->polled || !state->watched_since)
        return g_strdup("its builds have not all been read yet");
    static const char *const words[] = {
        [DOUBT_NEVER_BUILT] = "it has never built while it was watched",
        [DOUBT_UNREAD] = "its last pass is not checked yet",
        [DOUBT_UNPLACED] = "its builds are of no known commit",
        [DOUBT_OFFLINE] = "its workers have been offline",
        [DOUBT_LAGGING] = "commits have waited for it",
    };
    g_autoptr(GPtrArray) clauses = list_new(g_free);
    if (state->doubt_since) {
        g_autofree char *since = phrase_time(&context->clock, state->doubt_since);
        g_ptr_array_add(clauses, g_strconcat(words[state->doubt], " since ", since, NULL));
    } else if (!state->red_since) {
        list_add_string_once(clauses, words[state->doubt]);
    }
    if (builder_status_is_outdated(context)) {
        g_autofree char *when = phrase_at(&context->clock, context->polled);
        g_ptr_array_add(clauses, g_strconcat("Buildbot was last read ", when, NULL));
    }
    return clauses->len ? list_join(clauses, ", and ") : NULL;
}

BuilderStatus builder_status_of(const StatusContext *context, const BuilderState *state)
{
    BuilderStatus status = build_status(state);
    gboolean is_current = state->watched_since && !builder_status_is_outdated(context);
    return status == STATUS_GREEN && !is_current ? STATUS_UNKNOWN : status;
}

/* `red` is the sentence for a red builder. */
static char *describe_status(const StatusContext *context, const BuilderState *state,
                             const char *red)
{
    BuilderStatus status = builder_status_of(context, state);
    if (status == STATUS_GREEN)
        return g_strdup("Green now.");
    g_autofree char *doubt = builder_status_doubt(context, state);
    if (status == STATUS_UNKNOWN)
        return g_strconcat("Unknown: ", doubt, ".", NULL);
    g_autofree char *more = phrase_sentence(g_steal_pointer(&doubt));
    return g_strjoin(" ", red, more, NULL);
}

char *builder_status_brief(const StatusContext *context, const BuilderState *state)
{
    return describe_status(context, state, "Still red.");
}

static char *describe_standing(const StatusContext *context, const BuilderState *state)
{
    g_autofree char *since = phrase_time(&context->clock, state->red_since);
    /* With no pass seen, it may have been red before watching began. */
    g_autofree char *red =
        g_strconcat("Red since ", since, state->green_revision ? "." : " or earlier.", NULL);
    g_autofree char *status = describe_status(context, state, red);
    if (!state->green_revision)
        return g_steal_pointer(&status);
    g_autofree char *green = phrase_at(&context->clock, state->green_time);
    return g_strdup_printf("%s Its last green commit is %.*s, built %s.", status, PHRASE_SHA_DIGITS,
                           state->green_revision, green);
}

static void put_last_green(cJSON *object, const StatusContext *context, const BuilderState *state)
{
    const Project *project = &context->config->project;
    const char *sha = state->green_revision;
    g_autoptr(Commit) commit = commits_get(context->store, sha);
    cJSON *green = json_put_object(object, "last_green");
    json_put_text(green, "commit", sha);
    json_take_text(green, "short_commit", g_strndup(sha, PHRASE_SHA_DIGITS));
    json_take_text(green, "url",
                   commit ? commit_page(project, 0, commit) : project_page(project, 0, sha));
    json_put_time(green, "time", state->green_time);
}

void builder_status_put(cJSON *object, const StatusContext *context, const BuilderState *state)
{
    static const char *const names[] = {
        [STATUS_GREEN] = "green", [STATUS_RED] = "red", [STATUS_UNKNOWN] = "unknown"};
    gboolean is_watched = builder_status_is_watched(context->config, state);
    json_put_flag(object, "watched", is_watched);
    json_put_text(object, "status",
                  names[is_watched ? builder_status_of(context, state) : STATUS_UNKNOWN]);
    if (!is_watched)
        return;
    json_put_flag(object, "red_now", state->red_since != 0);
    json_put_time(object, "red_since", state->red_since);
    json_take_text(object, "standing", describe_standing(context, state));
    if (state->green_revision)
        put_last_green(object, context, state);
}

char *builder_status_count(const StatusContext *context, const GPtrArray *builders)
{
    if (!builders->len)
        return NULL;
    g_autoptr(GPtrArray) fixed = standing_awaiting_fix(context->store);
    int counts[STATUS_UNKNOWN + 1] = {0}, waiting = 0;
    EACH (const BuilderState, state, builders) {
        counts[builder_status_of(context, state)]++;
        waiting += state->red_since && list_has_string(fixed, state->name);
    }
    int red = counts[STATUS_RED], unknown = counts[STATUS_UNKNOWN];
    g_autofree char *all = phrase_count(builders->len, "builder");
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%d of %s %s red", red, all,
                    red == 1 || builders->len == 1 ? "is" : "are");
    if (waiting)
        g_string_append_printf(out, ", %d of them waiting for a fix that has landed", waiting);
    if (unknown && builder_status_is_outdated(context)) /* otherwise a caveat counts them */
        g_string_append_printf(out, "; %d %s unknown", unknown, unknown == 1 ? "is" : "are");
    return g_string_free(g_string_append_c(out, '.'), FALSE);
}
