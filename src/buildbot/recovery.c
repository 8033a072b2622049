#include "buildbot/recovery.h"

#include "base/list.h"

#define PAGE_BUILDS 200

typedef enum {
    BUILD_RUNNING,
    BUILD_PASSED,
    BUILD_FAILED,
    BUILD_VOID, /* skipped, retried or cancelled: it says nothing about the code */
} BuildState;

typedef struct {
    gint64 number;
    BuildState state;
    gint64 end;
} Build;

/* The search for one report's recovery. */
typedef struct {
    Poll *poll;        /* its `seen` and `failed_again` advance */
    Recovery recovery; /* the state stays unknown if Buildbot has no such build */
    gboolean ended;    /* `recovery` is today's answer */
    gboolean final;    /* and no later one can differ */

    gint64 last_read;   /* the number of the last build that was looked at */
    gint64 last_failed; /* 0 while Buildbot has shown neither the report's build nor a later one */
    gboolean blocked;   /* by a build that is still running */
} RecoverySearch;

static void search_free(RecoverySearch *search)
{
    g_free(search->recovery.url);
    g_free(search);
}

static BuildState state_of(gint64 result)
{
    if (result == RESULT_SUCCESS || result == RESULT_WARNINGS)
        return BUILD_PASSED;
    if (result == RESULT_SKIPPED || result == RESULT_RETRY || result == RESULT_CANCELLED)
        return BUILD_VOID;
    return BUILD_FAILED;
}

static gboolean read_build(const cJSON *json, Build *build)
{
    const cJSON *complete = cJSON_GetObjectItemCaseSensitive(json, "complete");
    gint64 result = api_number(json, "results");
    *build = (Build){api_number(json, "number"),
                     cJSON_IsTrue(complete) ? state_of(result) : BUILD_RUNNING,
                     api_number(json, "complete_at")};
    return build->number >= 0 && cJSON_IsBool(complete) &&
           (build->state == BUILD_RUNNING || (result >= 0 && build->end >= 0));
}

/* Returns the next builds (Build), in rising order. */
static GArray *fetch_page(Api *api, gint64 builder_id, gint64 after, GError **error)
{
    g_autofree char *path =
        g_strdup_printf("builders/%" G_GINT64_FORMAT "/builds?number__gt=%" G_GINT64_FORMAT
                        "&order=number&limit=%d",
                        builder_id, after, PAGE_BUILDS);
    g_autoptr(cJSON) builds = api_list(api, path, "builds", API_ANSWER_BYTES, error);
    if (!builds)
        return NULL;
    g_autoptr(GArray) page = g_array_new(FALSE, FALSE, sizeof(Build));
    for (const cJSON *json = builds->child; json; json = json->next) {
        Build build;
        if (!read_build(json, &build) || build.number <= after ||
            api_number(json, "builderid") != builder_id) {
            api_reject(api, path, error);
            return NULL;
        }
        after = build.number;
        g_array_append_val(page, build);
    }
    return g_steal_pointer(&page);
}

static void consider(RecoverySearch *search, const Build *build, const Api *api, gint64 builder_id)
{
    Poll *poll = search->poll;
    if (search->ended || build->number <= search->last_read)
        return;
    search->last_read = build->number;
    if (!search->last_failed)
        search->last_failed = poll->number;
    if (build->number == poll->number)
        return;

    if (build->state == BUILD_PASSED) {
        /* An earlier build that is still running may change this answer. */
        search->ended = TRUE;
        search->final = !search->blocked;
        search->recovery =
            (Recovery){RECOVERY_GREEN, api_build_page(api, builder_id, build->number), build->end,
                       search->final && !poll->failed_again};
        return;
    }
    search->blocked |= build->state == BUILD_RUNNING;
    if (build->state == BUILD_FAILED)
        search->last_failed = build->number;
    /* The next poll starts with this failed build, so that it can link to it. */
    if (!search->blocked && build->state == BUILD_FAILED) {
        poll->seen = build->number;
        poll->failed_again = TRUE;
    }
}

/* Returns the last build that all unfinished searches have read, or G_MAXINT64 if all ended. */
static gint64 next_start(const GPtrArray *searches)
{
    gint64 after = G_MAXINT64;
    EACH (const RecoverySearch, search, searches)
        if (!search->ended)
            after = MIN(after, search->last_read);
    return after;
}

static void end_as_red(RecoverySearch *search, const Api *api, gint64 builder_id, gint64 now)
{
    if (!search->ended && search->last_failed)
        search->recovery = (Recovery){
            RECOVERY_RED, api_build_page(api, builder_id, search->last_failed), now, FALSE};
    search->ended = TRUE;
}

/* Makes as few requests as possible. After an error, the searches that have ended are valid. */
static void run_searches(Api *api, gint64 builder_id, GPtrArray *searches, gint64 now,
                         GError **error)
{
    for (gint64 after; (after = next_start(searches)) != G_MAXINT64;) {
        g_autoptr(GArray) page = fetch_page(api, builder_id, after, error);
        if (!page)
            return;
        EACH (RecoverySearch, search, searches) {
            for (guint i = 0; i < page->len; i++)
                consider(search, &g_array_index(page, Build, i), api, builder_id);
            /* meta.total is only the length of the page, so a short page marks the end. */
            if (page->len < PAGE_BUILDS)
                end_as_red(search, api, builder_id, now);
        }
    }
}

/* Whether the report is polled only because it is red, and its builder can no longer pass. */
static gboolean is_abandoned(const RecoverySearch *search, const Poller *poller)
{
    RecoveryState state = search->recovery.state;
    return search->ended && search->poll->time < poller->context->now - POLL_RECENT &&
           (state == RECOVERY_UNKNOWN ||
            (state == RECOVERY_RED &&
             g_hash_table_contains(poller->api->retired, search->poll->builder)));
}

gboolean recovery_poll(const Poller *poller, const GPtrArray *polls, GError **server_error,
                       GError **error)
{
    const Context *context = poller->context;
    g_autoptr(GPtrArray) searches = list_new(search_free);
    gint64 builder_id = -1;
    EACH (Poll, poll, polls) {
        gint64 id = poll_builder_id(poller, poll);
        RecoverySearch *search = g_new(RecoverySearch, 1);
        /* Buildbot gives an empty list both for unknown builds and if nothing has run since. To
         * tell these apart, the search starts with a build that we know. */
        *search = (RecoverySearch){.poll = poll, .ended = id < 0, .last_read = poll->seen - 1};
        g_ptr_array_add(searches, search);
        builder_id = MAX(builder_id, id);
    }
    run_searches(poller->api, builder_id, searches, context->now, server_error);

    store_begin(context->store);
    EACH (const RecoverySearch, search, searches) {
        if (is_abandoned(search, poller))
            polls_forget_red(context->store, search->poll->serial);
        else if (search->recovery.state != RECOVERY_UNKNOWN)
            polls_put_recovery(context->store, search->poll->serial, &search->recovery);
        if (search->ended)
            poll_record(poller, search->poll, search->final ? POLL_CLOSED : POLL_ANSWERED);
        else
            poll_record_failure(poller, search->poll);
    }
    return store_commit(context->store, error);
}
