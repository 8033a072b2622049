#include "site/builder_pages.h"

#include "base/list.h"
#include "model/site_path.h"
#include "site/chart.h"
#include "site/feed.h"
#include "store/builds.h"
#include "view/builder_status.h"

#define WORKERS_NAMED 4

static char *by_worker(const SiteEntry *entry)
{
    return g_strdup(entry->worker);
}

static void put_state(cJSON *totals, const Site *site, const char *name)
{
    /* A past window knows nothing of a builder's later builds. */
    g_autoptr(GPtrArray) states = site->window.until == WINDOW_NO_END
                                      ? builds_states(site->context->store)
                                      : g_ptr_array_new();
    EACH (const BuilderState, state, states)
        if (g_str_equal(state->name, name))
            builder_status_put(totals, site->context->config, &site->clock, state);
}

gboolean builder_pages_write(Site *site, const char *name, GError **error)
{
    g_autoptr(SiteEntries) stored = site_entries_of_builder(site->index, name);
    g_autoptr(GPtrArray) entries = groups_up_to_role(stored->all, ROLE_MAIN);
    g_autoptr(cJSON) model = cJSON_CreateObject();
    cJSON *totals = parts_builder(site, name, entries);
    json_put(model, "totals", totals);
    put_state(totals, site, name);
    if (entries->len == 0 && !(page_shows_everything(site) && indexing_text(totals, "standing")))
        return TRUE;
    g_autofree char *path = site_path_builder(name);
    g_autofree char *feed = site_path_builder_feed(name);
    if (!feed_write(site, feed, path, name, entries, FEED_ITEMS, error))
        return FALSE;

    site_index_put_part(site->index, site->owner, PART_BUILDER_ROW, name, totals);
    parts_put_health(model, site, entries);
    g_autofree char *query = parts_query("builder", name);
    json_put_text(model, "feed_href", feed);
    json_take_text(model, "builds", phrase_count(entries->len, "failed build"));
    json_take_text(model, "since",
                   entries->len ? parts_date(site, groups_first(entries)->time) : NULL);
    json_take_text(model, "workers", parts_names(entries, by_worker, WORKERS_NAMED));
    parts_put_flakes(model, site, stored->all);
    parts_put_rows(model, site, entries, entries->len, query);
    chart_put(model, entries, path, query);
    return page_write(site, &(Page){.path = path, "builder.html", name, "in_builders"},
                      g_steal_pointer(&model), error);
}

void builder_pages_mark_watched(Site *site)
{
    g_autoptr(GPtrArray) states = builds_states(site->context->store);
    EACH (const BuilderState, state, states)
        page_mark_stale(site, PAGE_BUILDER, state->name);
}

gboolean builder_pages_write_list(Site *site, GError **error)
{
    cJSON *model = cJSON_CreateObject();
    parts_put_all(model, "builders", site, PART_BUILDER_ROW, DETAILS("noise", "reports"));
    json_put_number(model, "more_builders", 0);
    return page_write(site,
                      &(Page){.path = "builders.html", "builders.html", "Builders", "in_builders"},
                      model, error);
}
