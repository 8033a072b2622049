#include "buildbot/builder_update.h"

#include "base/list.h"
#include "base/text.h"
#include "buildbot/build_json.h"
#include "store/builds.h"
#include "store/changes.h"
#include "store/failed_builds.h"
#include "store/report_identity.h"

/* How long a build that has ended waits for an earlier one, which decides whether it is news. */
#define OVERTAKEN_WAIT (2 * HOUR)
#define BUILD_KEPT WEEK
#define SHORT_BUILD_FACTOR 4

typedef struct {
    const Poller *poller;
    Store *store;
    const char *master;
    gint64 since;
    GError **server_error;
} Update;

static void apply_pass(const Update *update, BuilderState *state, const Build *build)
{
    g_autofree char *url = api_build_page(update->poller->api, build->builder_id, build->number);
    if (state->red_since)
        failed_builds_end_run(update->store, state->name,
                              &(Recovery){RECOVERY_GREEN, url, build->ended, FALSE},
                              state->position, state->last_failed);
    state->red_since = 0;
    state->base = state->position;
    text_replace(&state->green_revision, g_strdup(build->revision));
    state->green_time = build->ended;
    state->green_duration = build->ended - build->started;
}

static void apply_failure(const Update *update, BuilderState *state, const Build *build)
{
    const Context *context = update->poller->context;
    g_autofree char *url = api_build_page(update->poller->api, build->builder_id, build->number);
    FailedBuild failed = {.builder = state->name,
                          .number = build->number,
                          .url = url,
                          .time = build->ended,
                          .worker = build->worker,
                          .projects = build->projects,
                          .base = state->base,
                          .position = state->position,
                          .turns_red = !state->red_since,
                          .is_exception = build->result == RESULT_EXCEPTION};
    state->red_since = state->red_since ? state->red_since : build->ended;
    state->last_failed = build->number;
    if (build->ended < update->since ||
        !build_is_watched(context->config->buildbot.watch, state->name))
        return;
    failed_builds_add(update->store, &failed);
    failed.report = report_identity_find_build(update->store, update->master, state->name,
                                               build->number, build->ended);
    if (failed.report)
        failed_builds_set_report(update->store, &failed, context->now);
}

/* Most builds with warnings are ordinary passes, so only those that matter cost a request. */
static gboolean is_doubtful(const Update *update, const BuilderState *state, const Build *build)
{
    return build->result == RESULT_WARNINGS &&
           build_is_watched(update->poller->context->config->buildbot.watch, state->name) &&
           (state->red_since ||
            (build->ended - build->started) * SHORT_BUILD_FACTOR < state->green_duration);
}

/* After a reset the numbers start again, but time does not. */
static gboolean was_seen(const BuilderState *state, const Build *build)
{
    return build->number <= state->number && build->started <= state->started;
}

static gboolean is_overtaken(const GPtrArray *builds, guint index, gint64 now)
{
    for (guint i = index + 1; i < builds->len; i++) {
        const Build *later = builds->pdata[i];
        if (later->ended && later->ended <= now - OVERTAKEN_WAIT)
            return TRUE;
    }
    return FALSE;
}

/* Asks Buildbot, outside the caller's transaction. Returns whether it answered. */
static gboolean check_warnings(const Update *update, const BuilderState *state, Build *build,
                               GError **error)
{
    builds_put_state(update->store, state);
    gboolean answered = store_commit(update->store, error) && !*update->server_error &&
                        build_json_check_warnings(update->poller->api, build, update->server_error);
    store_begin(update->store);
    return answered;
}

static void update_builder(const Update *update, const char *name, gint64 id, GError **error)
{
    Store *store = update->store;
    gint64 now = update->poller->context->now;
    g_autoptr(GPtrArray) builds = builds_of_builder(store, id);
    if (!builds->len && g_hash_table_contains(update->poller->api->retired, name))
        return;
    g_autoptr(BuilderState) state = builds_get_state(store, name);
    gboolean has_changed = FALSE;
    for (guint i = 0; i < builds->len; i++) {
        Build *build = builds->pdata[i];
        gint64 position = changes_position(store, build->revision);
        if (was_seen(state, build) || (position && position < state->position)) {
            builds_remove(store, build->id);
            continue;
        }
        if (!build->ended && !is_overtaken(builds, i, now))
            break;
        /* These stay until a later build has counted: the end or the commit may still come. */
        if (!build->ended || !position)
            continue;
        if (is_doubtful(update, state, build) && !check_warnings(update, state, build, error))
            break;
        builds_remove(store, build->id);
        has_changed = TRUE;
        state->number = build->number;
        state->started = build->started;
        if (build->is_void)
            continue;
        state->position = position;
        state->ended = build->ended;
        (build_has_passed(build) ? apply_pass : apply_failure)(update, state, build);
    }
    if (has_changed)
        builds_put_state(store, state);
    g_autofree char *url = api_build_page(update->poller->api, id, state->last_failed);
    if (state->red_since)
        failed_builds_confirm_red(store, name, url, now, now - POLL_INTERVAL);
}

/* Buildbot lists a builder without a master also while it is reconfigured, so one is forgotten
 * only once it has stopped building. */
static gboolean is_gone(const Api *api, const BuilderState *state, gint64 now)
{
    return state->ended < now - POLL_RECENT &&
           (!g_hash_table_contains(api->builder_ids, state->name) ||
            g_hash_table_contains(api->retired, state->name));
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return g_strcmp0(a, b);
}

gboolean builder_update_all(const Poller *poller, gint64 since, GError **server_error,
                            GError **error)
{
    Store *store = poller->context->store;
    gint64 now = poller->context->now;
    g_autofree char *master = api_master(poller->context->config);
    Update update = {poller, store, master, since, server_error};
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(poller->api->builder_ids), compare_names);
    GError *fault = NULL;
    store_begin(store);
    for (GList *name = names; name && !fault; name = name->next)
        update_builder(&update, name->data,
                       *(gint64 *)g_hash_table_lookup(poller->api->builder_ids, name->data),
                       &fault);
    if (fault) {
        store_rollback(store);
        return error_propagate(error, fault);
    }
    g_autoptr(GPtrArray) states = builds_states(store);
    EACH (const BuilderState, state, states) {
        if (is_gone(poller->api, state, now)) {
            failed_builds_abandon_run(store, state->name);
            builds_remove_state(store, state->name);
        }
    }
    if (!*server_error)
        builds_remove_older(store, now - BUILD_KEPT);
    return store_commit(store, error);
}
