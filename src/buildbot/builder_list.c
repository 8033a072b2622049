#include "buildbot/builder_list.h"

#include "base/list.h"
#include "base/text.h"
#include "model/address.h"
#include "store/builders.h"
#include "store/builds.h"
#include "store/changes.h"
#include "store/episodes.h"

#define NAME_CHARS 100
#define HOST_CHARS 200
#define OFFLINE_LIMIT HOUR
#define WAIT_LIMIT DAY
#define USUAL_WAITS 3

static void read_tags(BuilderState *state, const cJSON *builder)
{
    g_ptr_array_set_size(state->tags, 0);
    const cJSON *tag = NULL;
    cJSON_ArrayForEach (tag, cJSON_GetObjectItemCaseSensitive(builder, "tags")) {
        g_autofree char *word = api_line(cJSON_GetStringValue(tag), NAME_CHARS);
        list_add_string_once(state->tags, word);
    }
}

static void save_builder(const Poller *poller, const cJSON *builder, gint64 since)
{
    const Context *context = poller->context;
    const char *name = api_text(builder, "name");
    if (!g_hash_table_contains(poller->api->retired, name))
        builders_add(context->store, name);
    g_autoptr(BuilderState) state = builders_find(context->store, name);
    if (!state)
        return;
    state->id = api_number(builder, "builderid");
    read_tags(state, builder);
    gboolean is_watched = build_is_watched(context->config->buildbot.watch, state->name);
    if (!is_watched) {
        state->watched_since = 0;
    } else if (!state->watched_since) {
        state->watched_since = since;
        state->changed_since = 1; /* its whole timeline is followed again */
    }
    builders_put(context->store, state);
}

void builder_list_save(const Poller *poller, gint64 since)
{
    Store *store = poller->context->store;
    const Api *api = poller->api;
    gint64 recent = poller->context->now - POLL_RECENT;
    builders_choose_master(store, poller->api->master);
    const cJSON *builder = NULL;
    cJSON_ArrayForEach (builder, api->builders)
        save_builder(poller, builder, since);
    g_autoptr(GPtrArray) states = builders_all(store);
    EACH (BuilderState, state, states) {
        gboolean is_listed = g_hash_table_contains(api->builder_ids, state->name);
        if (!is_listed && state->id >= 0) {
            state->id = -1;
            builders_put(store, state);
        }
        /* Buildbot lists a builder without a master also while it is reconfigured, so one is
         * forgotten only once it has stopped building. */
        if (!is_listed || g_hash_table_contains(api->retired, state->name))
            builders_remove_if_idle(store, state, recent);
    }
    episodes_forget_red(store, poller->api->master, NULL, recent);
}

/* The worker's `admin` is never read, and an owner may have put the address here too. */
static char *host_of(const cJSON *worker)
{
    const cJSON *info = cJSON_GetObjectItemCaseSensitive(worker, "workerinfo");
    g_autofree char *host = text_one_line(api_text(info, "host"));
    address_mask(host);
    return *host ? text_truncate(host, HOST_CHARS) : NULL;
}

static gboolean is_connected(const cJSON *worker)
{
    return cJSON_GetArraySize(cJSON_GetObjectItemCaseSensitive(worker, "connected_to")) > 0 &&
           !cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(worker, "paused"));
}

void builder_list_save_workers(const Poller *poller, const cJSON *workers)
{
    Store *store = poller->context->store;
    g_autoptr(GPtrArray) states = builders_all(store);
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_int64_hash, g_int64_equal);
    EACH (BuilderState, state, states)
        g_hash_table_insert(by_id, &state->id, state);
    g_autoptr(GHashTable) with_worker = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) online = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) names = list_new(g_free);
    const cJSON *worker = NULL, *place = NULL;
    cJSON_ArrayForEach (worker, workers) {
        g_autoptr(GPtrArray) builders = list_new(g_free);
        cJSON_ArrayForEach (place, cJSON_GetObjectItemCaseSensitive(worker, "configured_on")) {
            gint64 id = api_number(place, "builderid");
            BuilderState *state = id < 0 ? NULL : g_hash_table_lookup(by_id, &id);
            if (!state)
                continue;
            list_add_string_once(builders, state->name);
            g_hash_table_add(with_worker, state);
            if (is_connected(worker))
                g_hash_table_add(online, state);
        }
        char *name = api_line(api_text(worker, "name"), NAME_CHARS);
        g_ptr_array_add(names, name);
        g_autofree char *host = host_of(worker);
        builders_put_worker(store, name, host, builders, is_connected(worker));
    }
    builders_keep_workers(store, names);
    EACH (BuilderState, state, states) {
        gboolean is_offline = !g_hash_table_contains(online, state) &&
                              (g_hash_table_contains(with_worker, state) || state->id < 0 ||
                               g_hash_table_contains(poller->api->retired, state->name));
        if (is_offline == (state->offline_since != 0))
            continue;
        state->offline_since = is_offline ? poller->context->now : 0;
        builders_put(store, state);
    }
}

/* The time of the first commit that has waited for the builder for too long, or 0. */
static gint64 overdue_since(const Context *context, const BuilderState *state)
{
    Store *store = context->store;
    gint64 first =
        state->position ? changes_backlog(store, state->position, state->projects, 1).first : 0;
    g_autoptr(BranchCommit) change = first ? changes_get(store, first) : NULL;
    gint64 wait = change ? context->now - change->time : 0;
    return wait > WAIT_LIMIT && wait > USUAL_WAITS * builds_usual_wait(store, state->key)
               ? change->time
               : 0;
}

void builder_list_update_doubts(const Context *context)
{
    g_autoptr(GPtrArray) states = builders_all(context->store);
    EACH (BuilderState, state, states) {
        if (!state->watched_since)
            continue;
        gboolean is_offline =
            state->offline_since && state->offline_since <= context->now - OFFLINE_LIMIT;
        gint64 since = is_offline ? state->offline_since : overdue_since(context, state);
        Doubt doubt = is_offline ? DOUBT_OFFLINE : since ? DOUBT_LAGGING : state->last_doubt;
        if (doubt == state->doubt && since == state->doubt_since)
            continue;
        state->doubt = doubt;
        state->doubt_since = since;
        builders_put(context->store, state);
    }
}
