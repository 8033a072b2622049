#include "site/failure_pages.h"

#include "base/list.h"
#include "model/site_path.h"
#include "site/bug_report.h"
#include "site/chart.h"

#include <string.h>

#define BUILDERS_LISTED 20

static char *by_author(const SiteEntry *entry)
{
    return g_strdup(entry->author);
}

static char *extent_of(const Site *site, const GPtrArray *entries)
{
    g_autofree char *overview = parts_overview(entries);
    g_autofree char *first = parts_date(site, groups_first(entries)->time);
    g_autofree char *last = parts_date(site, groups_last(entries)->time);
    guint author_count = groups_count(entries, by_author);
    g_autofree char *authors = phrase_count(author_count, "author");
    gboolean one_day = strcmp(first, last) == 0;
    return g_strconcat(overview, author_count ? " by " : "", author_count ? authors : "",
                       one_day ? ", on " : ", from ", first, one_day ? NULL : " to ", last, NULL);
}

static void keep_flake_row(Site *site, const char *id, const GPtrArray *entries)
{
    g_autoptr(GPtrArray) flakes = parts_rank_flakes(entries);
    g_autoptr(cJSON) row = flakes->len ? parts_flake(site, flakes->pdata[0]) : NULL;
    if (row)
        site_index_put_part(site->index, site->owner, PART_FLAKE_ROW, id, row);
}

static gboolean write_history(Site *site, const char *id, const GPtrArray *entries, GError **error)
{
    keep_flake_row(site, id, entries);
    g_autoptr(cJSON) latest = site_entries_details(site->index, groups_last(entries));
    g_autoptr(GPtrArray) builders = groups_rank(entries, groups_by_builder, NULL);
    g_autofree char *path = site_path_failure(id);
    g_autofree char *query = parts_query("id", id);
    cJSON *model = cJSON_CreateObject();
    json_put_text(model, "id", id);
    parts_put_cause(model, latest);
    indexing_copy(model, latest, DETAILS("proof", "log_url", "reproduce"));
    json_take_text(model, "extent", extent_of(site, entries));
    json_put_text(model, "latest_href", indexing_text(latest, "href"));
    json_take_text(model, "page_url", links_site_url(site->context->config, g_strdup(path)));
    parts_put_health(model, site, entries);
    parts_put_builders(model, site, builders, BUILDERS_LISTED);
    parts_put_rows(model, site, entries, entries->len, query);
    bug_report_put_builds(model, site, entries);
    chart_put(model, entries, path, query);
    return page_write(site,
                      &(Page){path, "failure.html", indexing_text(latest, "cause"), "in_flaky",
                              bug_report_add, NULL},
                      model, error);
}

static char *by_id(const SiteEntry *entry)
{
    return g_strdup(entry->id);
}

/* `entries` once had the id. Better rules may have split them, so there can be several ways on. */
static gboolean write_redirect(Site *site, const char *former_id, const GPtrArray *entries,
                               GError **error)
{
    g_autoptr(GStringChunk) ids = g_string_chunk_new(strlen(former_id) + 1);
    g_autoptr(GPtrArray) renamed = list_new(g_free);
    EACH (const SiteEntry, entry, entries) {
        g_autoptr(cJSON) details = site_entries_details(site->index, entry);
        const char *id = indexing_text(details, "id");
        SiteEntry *copy = g_memdup2(entry, sizeof *entry);
        copy->id = id ? g_string_chunk_insert_const(ids, id) : NULL;
        g_ptr_array_add(renamed, copy);
    }
    cJSON *model = cJSON_CreateObject();
    cJSON *links = json_put_array(model, "links");
    g_autoptr(GPtrArray) groups = groups_rank(renamed, by_id, NULL);
    EACH (const Group, group, groups) {
        const SiteEntry *latest = groups_last(group->entries);
        g_autoptr(cJSON) details = site_entries_details(site->index, latest);
        const char *href =
            indexing_text(details, latest->has_history ? "history_href" : "failure_href");
        if (groups->len == 1)
            json_put_text(model, "redirect", href);
        cJSON *link =
            links_append(links, g_strdup(indexing_text(details, "cause")), g_strdup(href));
        json_take_text(link, "note", parts_overview(group->entries));
    }
    g_autofree char *path = site_path_failure(former_id);
    return page_write(site, &(Page){.path = path, "links.html", "This failure has a new page"},
                      model, error);
}

gboolean failure_pages_write(Site *site, const char *id, GError **error)
{
    g_autoptr(SiteEntries) stored = site_entries_with_id(site->index, id);
    g_autoptr(GPtrArray) present = g_ptr_array_new();
    g_autoptr(GPtrArray) former = g_ptr_array_new();
    gboolean had_history = FALSE;
    EACH (SiteEntry, entry, stored->all) {
        if (entry->role == ROLE_FORMER) {
            g_ptr_array_add(former, entry);
            had_history |=
                entry->has_history || g_strcmp0(entry->pull, groups_first(former)->pull) != 0;
        } else if (entry->has_history) {
            g_ptr_array_add(present, entry);
        }
    }
    if (present->len)
        return write_history(site, id, present, error);
    return !had_history || write_redirect(site, id, former, error);
}

gboolean failure_pages_write_list(Site *site, GError **error)
{
    cJSON *model = cJSON_CreateObject();
    cJSON *flakes = parts_put_all(model, "flakes", site, PART_FLAKE_ROW, DETAILS("prs", "reports"));
    json_put_flag(model, "has_flakes", flakes->child != NULL);
    return page_write(site, &(Page){.path = "flaky.html", "flaky.html", "Flaky tests", "in_flaky"},
                      model, error);
}
