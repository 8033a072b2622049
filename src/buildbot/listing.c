#include "buildbot/listing.h"

#include "base/list.h"
#include "buildbot/build_json.h"
#include "buildbot/timeline.h"
#include "store/builders.h"
#include "store/builds.h"

#define PAGE_BUILDS 200

static GPtrArray *open_reports(const Context *context)
{
    g_autofree char *master = api_master(context->config);
    return episodes_open_reports(context->store, master, context->now - POLL_RECENT,
                                 context->config->buildbot.watch != NULL);
}

static void listing_free(Listing *listing)
{
    g_ptr_array_unref(listing->reports);
    g_free(listing);
}

/* What has waited longest goes first, so that none waits for ever. Retries go last. */
static int compare_listings(gconstpointer a, gconstpointer b)
{
    const Listing *first = a, *second = b;
    int order = COMPARE(first->newest->tries > 0, second->newest->tries > 0);
    return order ? order : COMPARE(first->due, second->due);
}

/* A retry that is further off than any wait shows that the clock was set back. */
static gint64 due_time(const OpenReport *report, gint64 now)
{
    gboolean is_too_far =
        report->retry > now && !poll_is_waiting(report->retry - POLL_INTERVAL, POLL_INTERVAL, now);
    return !report->retry || is_too_far ? now : report->retry;
}

GPtrArray *listing_all(const Context *context)
{
    GPtrArray *listings = list_new(listing_free);
    g_autoptr(GHashTable) by_builder = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) reports = open_reports(context);
    g_ptr_array_set_free_func(reports, NULL);
    EACH (OpenReport, report, reports) {
        Listing *listing = g_hash_table_lookup(by_builder, report->builder);
        if (!listing) {
            Listing added = {list_new(episodes_open_report_free), report,
                             due_time(report, context->now)};
            g_ptr_array_add(listings, listing = g_memdup2(&added, sizeof added));
            g_hash_table_insert(by_builder, report->builder, listing);
        }
        g_ptr_array_add(listing->reports, report);
        listing->due = report->is_new ? MIN(listing->due, context->now) : listing->due;
    }
    list_sort(listings, compare_listings);
    return listings;
}

void listing_mark_new(const Context *context)
{
    g_autoptr(GPtrArray) reports = open_reports(context);
    EACH (const OpenReport, report, reports)
        if (report->is_new)
            builders_mark_changed(context->store, report->builder, report->time - REPORT_DELAY_MAX);
}

/* Returns the next builds (Build *), in rising order. */
static GPtrArray *fetch_page(Api *api, gint64 builder_id, gint64 after)
{
    g_autoptr(cJSON) builds =
        api_list(api, "builds",
                 "builders/%" G_GINT64_FORMAT "/builds?number__gt=%" G_GINT64_FORMAT
                 "&order=number&limit=%d" BUILD_JSON_PROPERTIES,
                 builder_id, after, PAGE_BUILDS);
    if (!builds)
        return NULL;
    g_autoptr(GPtrArray) page = list_new(build_free);
    for (const cJSON *json = builds->child; json; json = json->next) {
        g_autoptr(Build) build = build_json_read(json, &api->config->project);
        if (!build || build->number <= after || build->builder_id != builder_id) {
            api_reject(api);
            return NULL;
        }
        after = build->number;
        g_ptr_array_add(page, g_steal_pointer(&build));
    }
    return g_steal_pointer(&page);
}

/* Reads from build `first` to the builder's last, or to a pass after build `last`. */
static gboolean read_pages(const Poller *poller, const BuilderState *builder, gint64 first,
                           gint64 last, GError **error)
{
    Store *store = poller->context->store;
    for (gint64 after = first - 1, passes = 0; !passes;) {
        g_autoptr(GPtrArray) page = fetch_page(poller->api, builder->id, after);
        if (!page)
            return TRUE;
        store_begin(store);
        /* The first build is one that we know, so an empty list means that Buildbot was reset. */
        if (!page->len && after < first)
            episodes_forget_red(store, poller->api->master, builder->name,
                                poller->context->now - POLL_RECENT);
        EACH (const Build, build, page) {
            builds_put(store, build);
            passes += build->number > last && build->kind == BUILD_OF_BRANCH &&
                      build_is_pass(build->result);
            after = build->number;
        }
        if (page->len)
            builders_mark_changed(store, builder->name, ((const Build *)page->pdata[0])->started);
        /* meta.total is only the length of the page, so a short page marks the end. */
        if (page->len < PAGE_BUILDS && after >= first)
            builders_set_looked(store, builder->name, poller->context->now);
        if (!store_commit(store, error))
            return FALSE;
        if (page->len < PAGE_BUILDS)
            break;
    }
    return TRUE;
}

gboolean listing_read(const Poller *poller, const Listing *listing, GError **error)
{
    const Context *context = poller->context;
    const char *name = listing->newest->builder;
    g_autoptr(BuilderState) builder = builders_find(context->store, name);
    gint64 first = G_MAXINT64, last = 0, serial = 0;
    EACH (const OpenReport, report, listing->reports) {
        serial = MAX(serial, report->serial);
        if (!builder || !poll_leads_to(report->url, name, builder->id)) {
            g_message("%s no longer leads to builder %s, so nothing is asked about it", report->url,
                      name);
            continue;
        }
        first = MIN(first, report->from);
        last = MAX(last, report->number);
    }
    if (first != G_MAXINT64 && !read_pages(poller, builder, first, last, error))
        return FALSE;

    store_begin(context->store);
    if (!poller->api->error || poll_failure_counts(poller)) {
        int tries = poller->api->error ? listing->newest->tries + 1 : 0;
        episodes_set_problem(context->store, name, tries ? poller->api->problem : NULL);
        episodes_set_asked(context->store, name, serial,
                           context->now + (tries ? poll_backoff(tries) : POLL_INTERVAL), tries);
    }
    builds_place(context->store);
    timeline_follow(poller, name);
    return store_commit(context->store, error);
}
