#include "buildbot/recovery.h"

#include "base/list.h"
#include "base/text.h"
#include "buildbot/build_json.h"
#include "buildbot/change_json.h"
#include "store/commits.h"

#define PAGE_BUILDS 200

/* The search for one report's recovery. */
typedef struct {
    Poll *poll;        /* its `seen` and `failed_again` advance */
    Recovery recovery; /* the state stays unknown if Buildbot has no such build */
    gboolean ended;    /* `recovery` is today's answer */
    gboolean final;    /* and no later one can differ */

    gint64 last_read;   /* the number of the last build that was looked at */
    gint64 last_failed; /* 0 while Buildbot has shown neither the report's build nor a later one */
    char *revision;     /* of that build; may be NULL */
    gboolean blocked;   /* by a build that is still running */
} RecoverySearch;

static void search_free(RecoverySearch *search)
{
    g_free(search->recovery.url);
    g_free(search->revision);
    g_free(search);
}

/* Returns the next builds (Build *), in rising order. */
static GPtrArray *fetch_page(Api *api, gint64 builder_id, gint64 after, GError **error)
{
    g_autofree char *path =
        g_strdup_printf("builders/%" G_GINT64_FORMAT "/builds?number__gt=%" G_GINT64_FORMAT
                        "&order=number&limit=%d" BUILD_JSON_PROPERTIES,
                        builder_id, after, PAGE_BUILDS);
    g_autoptr(cJSON) builds = api_list(api, path, "builds", API_ANSWER_BYTES, error);
    if (!builds)
        return NULL;
    g_autoptr(GPtrArray) page = list_new(build_free);
    for (const cJSON *json = builds->child; json; json = json->next) {
        g_autoptr(Build) build = build_json_read(json, api->config->project.branch);
        if (!build || build->number <= after || build->builder_id != builder_id) {
            api_reject(api, path, error);
            return NULL;
        }
        after = build->number;
        g_ptr_array_add(page, g_steal_pointer(&build));
    }
    return g_steal_pointer(&page);
}

/* Sets *counts, unless the build is void or is of an older commit than the last that failed. Only
 * a pass is worth a request. */
static gboolean check_build(const Poller *poller, const RecoverySearch *search, Build *build,
                            gboolean *counts, GError **error)
{
    *counts = !build->is_void;
    if (*counts && build->revision && search->revision &&
        !g_str_equal(build->revision, search->revision)) {
        int order = commits_order(poller->context->store, build->revision, search->revision);
        gboolean is_older = order < 0;
        if (!order && build_has_passed(build) &&
            !change_json_is_older(poller->api, build->revision, search->revision, &is_older, error))
            return FALSE;
        *counts = !is_older;
    }
    if (*counts && build->result == RESULT_WARNINGS &&
        !build_json_check_warnings(poller->api, build, error))
        return FALSE;
    *counts = *counts && !build->is_void;
    return TRUE;
}

static gboolean consider(const Poller *poller, RecoverySearch *search, Build *build, GError **error)
{
    Poll *poll = search->poll;
    if (search->ended || build->number <= search->last_read)
        return TRUE;
    gboolean counts = FALSE;
    if (build->number == poll->number)
        text_replace(&search->revision, g_strdup(build->revision));
    else if (!check_build(poller, search, build, &counts, error))
        return FALSE;
    search->last_read = build->number;
    if (!search->last_failed)
        search->last_failed = poll->number;
    if (!counts)
        return TRUE;

    if (build_has_passed(build)) {
        /* An earlier build that is still running may change this answer. */
        search->ended = TRUE;
        search->final = !search->blocked;
        search->recovery = (Recovery){RECOVERY_GREEN,
                                      api_build_page(poller->api, build->builder_id, build->number),
                                      build->ended, search->final && !poll->failed_again};
    } else if (build->result == RESULT_RUNNING) {
        search->blocked = TRUE;
    } else {
        search->last_failed = build->number;
        text_replace(&search->revision, g_strdup(build->revision));
        /* The next poll starts with this failed build, so that it can link to it. */
        poll->seen = search->blocked ? poll->seen : build->number;
        poll->failed_again |= !search->blocked;
    }
    return TRUE;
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
static void run_searches(const Poller *poller, gint64 builder_id, GPtrArray *searches,
                         GError **error)
{
    for (gint64 after; (after = next_start(searches)) != G_MAXINT64;) {
        g_autoptr(GPtrArray) page = fetch_page(poller->api, builder_id, after, error);
        if (!page)
            return;
        EACH (RecoverySearch, search, searches) {
            EACH (Build, build, page)
                if (!consider(poller, search, build, error))
                    return;
            /* meta.total is only the length of the page, so a short page marks the end. */
            if (page->len < PAGE_BUILDS)
                end_as_red(search, poller->api, builder_id, poller->context->now);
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
    run_searches(poller, builder_id, searches, server_error);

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
