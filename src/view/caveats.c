#include "view/caveats.h"

#include "base/list.h"
#include "buildbot/gaps.h"
#include "buildbot/watch.h"
#include "store/cursors.h"
#include "store/queries.h"
#include "view/builder_scope.h"
#include "view/builder_status.h"

#define BUILDERS_NAMED 3

typedef enum {
    CAVEAT_SOURCE,   /* mail may be missing */
    CAVEAT_BUILDBOT, /* builds may be */
    CAVEAT_UNPLACED,
    CAVEAT_UNKNOWN_BUILDERS,
} CaveatKind;

typedef struct {
    CaveatKind kind;
    char *message;
} Caveat;

static void caveat_free(Caveat *caveat)
{
    g_free(caveat->message);
    g_free(caveat);
}

/* Takes `message`. NULL adds nothing. */
static void add(GPtrArray *caveats, CaveatKind kind, char *message)
{
    if (message)
        g_ptr_array_add(caveats, g_memdup2(&(Caveat){kind, message}, sizeof(Caveat)));
}

/* NULL if `time` is recent, or the window had ended by then. It names its zone, because readers in
 * all zones get the same sentence. */
static char *describe_age(const Context *context, const Window *window, const char *subject,
                          gint64 time)
{
    if (context->now - time <= BUILDER_STATUS_CURRENT || window->until <= time)
        return NULL;
    if (!time)
        return g_strdup_printf("%s has not been read yet.", subject);
    g_autofree char *when =
        moment_format(time, context->config->digest.timezone, "%-d %b at %H:%M %Z");
    g_autofree char *age = moment_describe_span(context->now - time);
    return g_strdup_printf("%s was last read on %s, %s ago.", subject, when, age);
}

static char *describe_source(const Context *context, const Window *window,
                             const SourceConfig *source)
{
    g_auto(SourceState) state = cursors_get(context->store, source->name, source->account.url);
    g_autofree char *subject = g_strconcat("Source ", source->name, NULL);
    g_autofree char *age = describe_age(context, window, subject, state.last_read);
    /* The problem itself is for the operator: it may name hosts and logins. */
    if (state.problem)
        return g_strconcat(subject, " could not be read, so reports may be missing until it can.",
                           age && state.last_read ? " " : NULL, age, NULL);
    gint64 silence = cursors_silence(&state, source->stale_after, context->now);
    if (age || !silence)
        return g_steal_pointer(&age);
    g_autofree char *span = moment_describe_span(silence);
    return g_strdup_printf("%s has brought no report for %s.", subject, span);
}

/* A store that only `import` fills does not record when it was read. */
static char *describe_imports(const Context *context)
{
    gint64 latest = queries_latest_time(context->store);
    if (!latest || context->now - latest <= BUILDER_STATUS_CURRENT)
        return NULL;
    return moment_format(latest, context->config->digest.timezone,
                         "The store has nothing from after %-d %b at %H:%M %Z.");
}

GPtrArray *caveats_load(const Context *context, const Window *window)
{
    const Config *config = context->config;
    GPtrArray *caveats = list_new(caveat_free);
    gboolean is_fed = config->buildbot.watch != NULL;
    EACH (const SourceConfig, source, config->sources) {
        if (config_is_command_source(config, source))
            continue;
        is_fed = TRUE;
        add(caveats, CAVEAT_SOURCE, describe_source(context, window, source));
    }
    if (!is_fed && window->ends_now)
        add(caveats, CAVEAT_SOURCE, describe_imports(context));
    if (config->buildbot.watch) {
        g_auto(WatchCursors) cursors = watch_cursors(context);
        /* A first poll that is unfinished is among the gaps. */
        if (cursors.answered || !(cursors.asked || cursors.problem))
            add(caveats, CAVEAT_BUILDBOT,
                describe_age(context, window, "Buildbot", cursors.answered));
    }
    g_autoptr(GPtrArray) gaps = g_ptr_array_new();
    gaps_list(context, gaps);
    EACH (char, gap, gaps)
        add(caveats, CAVEAT_BUILDBOT, gap);
    return caveats;
}

static char *describe_unplaced(const View *view, const GPtrArray *states)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    int unplaced = 0;
    EACH (const BuilderState, state, states) {
        int count = builder_scope_count(view, state).unplaced;
        unplaced += count;
        if (count)
            g_ptr_array_add(names, state->name);
    }
    if (!unplaced)
        return NULL;
    g_autofree char *builds = phrase_count(unplaced, "failed build");
    g_autofree char *some = phrase_some(names, BUILDERS_NAMED);
    return g_strdup_printf("%s on %s could not be placed on the branch. \"botdigest check\" tells "
                           "whether the repository is set correctly.",
                           builds, some);
}

/* Builders that are unknown only because the last poll is old have another caveat. */
static char *describe_unknown(const GPtrArray *states)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (const BuilderState, state, states)
        if (build_status(state) == STATUS_UNKNOWN)
            g_ptr_array_add(names, state->name);
    g_autofree char *count = phrase_count(names->len, "builder");
    g_autofree char *some = phrase_some(names, BUILDERS_NAMED);
    return names->len ? g_strdup_printf("The status of %s is unknown: %s.", count, some) : NULL;
}

static GPtrArray *caveats_of(const View *view)
{
    GPtrArray *caveats = list_new(caveat_free);
    if (!view->caveats)
        return caveats;
    EACH (const Caveat, caveat, view->caveats)
        add(caveats, caveat->kind, g_strdup(caveat->message));
    g_autoptr(GPtrArray) states = builder_scope_list(view, SCOPE_ANY);
    add(caveats, CAVEAT_UNPLACED, describe_unplaced(view, states));
    add(caveats, CAVEAT_UNKNOWN_BUILDERS, describe_unknown(states));
    return caveats;
}

/* A large farm always has some unknown builders. */
static gboolean is_warning(const Caveat *caveat)
{
    return caveat->kind != CAVEAT_UNKNOWN_BUILDERS;
}

gboolean caveats_cast_doubt(const View *view)
{
    g_autoptr(GPtrArray) caveats = caveats_of(view);
    EACH (const Caveat, caveat, caveats)
        if (view->only_open || is_warning(caveat))
            return TRUE;
    return FALSE;
}

cJSON *caveats_put_messages(cJSON *model, const View *view)
{
    cJSON *warnings = json_put_array(model, "warnings"), *notes = json_put_array(model, "notes");
    g_autoptr(GPtrArray) caveats = caveats_of(view);
    EACH (const Caveat, caveat, caveats)
        cJSON_AddItemToArray(is_warning(caveat) ? warnings : notes,
                             cJSON_CreateString(caveat->message));
    return notes;
}

void caveats_put(cJSON *model, const View *view)
{
    static const char *const kinds[] = {
        [CAVEAT_SOURCE] = "source",
        [CAVEAT_BUILDBOT] = "buildbot",
        [CAVEAT_UNPLACED] = "unplaced",
        [CAVEAT_UNKNOWN_BUILDERS] = "unknown_builders",
    };
    g_autoptr(GPtrArray) caveats = caveats_of(view);
    cJSON *array = json_put_array(model, "caveats");
    EACH (const Caveat, caveat, caveats) {
        cJSON *object = json_append_object(array);
        json_put_text(object, "kind", kinds[caveat->kind]);
        json_put_text(object, "message", caveat->message);
    }
}
