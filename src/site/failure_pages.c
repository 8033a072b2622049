#include "site/failure_pages.h"

#include "base/list.h"
#include "model/site_path.h"
#include "site/chart.h"
#include "store/exports.h"
#include "view/phrase.h"
#include "view/privacy.h"

#include <string.h>

#define BUILDERS_LISTED 20
#define BUILDS_IN_BUG_REPORT 15
#define SHORTEST_FENCE 3

/* Later evidence can turn a recurring failure into a likely one, after a digest has linked to its
 * page. So the page depends on the number of PRs, which only grows, and not on the verdict. */
static gboolean has_history(const GPtrArray *entries)
{
    const Failure *first = entries_first(entries)->failure;
    EACH (const Entry, entry, entries)
        if (entry->failure->pull != first->pull || entry->verdict == VERDICT_RECURRING ||
            entry->failure->sighting->other_prs)
            return TRUE;
    return FALSE;
}

void failure_pages_list(const GPtrArray *entries, GHashTable *paths)
{
    g_autoptr(GPtrArray) causes = entries_with_flakes(entries);
    g_autoptr(GPtrArray) groups = entries_groups(causes, entries_by_id);
    EACH (const Group, group, groups)
        if (has_history(group->entries))
            g_hash_table_add(paths, site_path_failure(group->key));
}

static gboolean has_page(const Site *site, const char *id)
{
    g_autofree char *path = site_path_failure(id);
    return g_hash_table_contains(site->pages, path);
}

static guint count_authors(const Site *site, const GPtrArray *entries)
{
    g_autoptr(GHashTable) authors = g_hash_table_new(NULL, NULL);
    EACH (const Entry, entry, entries)
        g_hash_table_add(
            authors, g_hash_table_lookup(site->digest->analysis->identities, entry->failure->pull));
    return g_hash_table_size(authors) - g_hash_table_contains(authors, NULL);
}

static char *extent_of(const Site *site, const GPtrArray *entries)
{
    g_autofree char *overview = parts_overview(entries);
    g_autofree char *first = parts_date(site, entries_first(entries)->report->time);
    g_autofree char *last = parts_date(site, entries_last(entries)->report->time);
    guint author_count = count_authors(site, entries);
    g_autofree char *authors = phrase_count(author_count, "author");
    gboolean one_day = strcmp(first, last) == 0;
    return g_strconcat(overview, author_count ? " by " : "", author_count ? authors : "",
                       one_day ? ", on " : ", from ", first, one_day ? NULL : " to ", last, NULL);
}

/* A Markdown code block that nothing in `text` can close. */
static char *fenced(const char *text)
{
    gsize length = SHORTEST_FENCE;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        length = MAX(length, strspn(at, "`") + 1);
    g_autofree char *fence = g_strnfill(length, '`');
    return g_strconcat(fence, "\n", text, "\n", fence, NULL);
}

static void put_latest_builds(cJSON *model, const Site *site, const GPtrArray *entries)
{
    cJSON *builds = json_put_array(model, "latest");
    for (guint i = 0; i < MIN(entries->len, BUILDS_IN_BUG_REPORT); i++) {
        const Entry *entry = entries->pdata[entries->len - 1 - i];
        const Report *report = entry->report;
        cJSON *build = json_append_object(builds);
        json_take_text(build, "date", parts_date(site, report->time));
        json_put_text(build, "builder", report->builder);
        json_put_text(build, "url", report->url);
        json_take_text(build, "label", phrase_pull(entry->failure->pull));
    }
}

static gboolean add_bug_report(Site *site, cJSON *model, G_GNUC_UNUSED gconstpointer data,
                               GError **error)
{
    privacy_mask(model); /* Markdown's escapes would hide an address from a later masking */
    g_autofree char *text = templates_render(site->templates, "site/bug-report.md", model, error);
    json_put_text(model, "bug_report", text);
    return text != NULL;
}

static gboolean write_history(Site *site, const Group *group, GError **error)
{
    const Report *latest = entries_last(group->entries)->report;
    const Cause *cause = entries_last(group->entries)->cause;
    g_autofree char *path = site_path_failure(group->key);
    g_autofree char *heading = phrase_cause(cause);
    g_autofree char *proof = list_join(cause->excerpt, "\n");
    cJSON *model = cJSON_CreateObject();
    json_put_text(model, "id", group->key);
    links_put_cause(model, site->pages, cause);
    json_put_text(model, "proof", proof);
    json_put_text(model, "log_url", latest->log_url);
    json_put_text(model, "reproduce", cause->reproduce);
    json_take_text(model, "proof_block", *proof ? fenced(proof) : NULL);
    json_take_text(model, "reproduce_block", cause->reproduce ? fenced(cause->reproduce) : NULL);
    json_take_text(model, "extent", extent_of(site, group->entries));
    json_take_text(model, "latest_href", links_report_href(latest, site->zone));
    json_take_text(model, "page_url", links_site_url(site->config, g_strdup(path)));
    parts_put_health(model, site, group->entries);
    parts_put_builders(model, site, group->entries, BUILDERS_LISTED);
    parts_put_rows(model, site, group->entries);
    put_latest_builds(model, site, group->entries);
    chart_put(model, group->entries);
    return page_write(site,
                      &(Page){path, "failure.html", heading, "in_flaky", add_bug_report, NULL},
                      model, error);
}

/* `entries` once had the id. Better rules may have split them, so there can be several ways on. */
static gboolean write_redirect(Site *site, const char *former_id, const GPtrArray *entries,
                               GError **error)
{
    cJSON *model = cJSON_CreateObject();
    cJSON *links = json_put_array(model, "links");
    g_autoptr(GPtrArray) groups = entries_rank(entries, entries_by_id, NULL);
    EACH (const Group, group, groups) {
        const Report *report = entries_last(group->entries)->report;
        char *href = links_existing(site->pages, site_path_failure(group->key));
        href = href ? href : links_failure_href(report, site->zone);
        if (groups->len == 1)
            json_put_text(model, "redirect", href);
        cJSON *link = links_append(links, phrase_cause(report_main_cause(report)), href);
        json_take_text(link, "note", parts_overview(group->entries));
    }
    g_autofree char *path = site_path_failure(former_id);
    return page_write(site, &(Page){.path = path, "links.html", "This failure has a new page"},
                      model, error);
}

static gboolean write_redirects(Site *site, GError **error)
{
    g_autoptr(GHashTable) former_ids = exports_former_ids(site->store);
    g_autoptr(GHashTable) entries_of =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    EACH (Entry, entry, site->entries) {
        const GPtrArray *former =
            g_hash_table_lookup(former_ids, GSIZE_TO_POINTER(entry->report->serial));
        for (guint i = 0; former && i < former->len; i++) {
            GPtrArray *entries = list_in_table(entries_of, former->pdata[i]);
            if (entries->len == 0)
                g_ptr_array_add(ids, former->pdata[i]);
            g_ptr_array_add(entries, entry);
        }
    }
    EACH (const char, id, ids)
        if (!has_page(site, id) && has_history(list_in_table(entries_of, id)) &&
            !write_redirect(site, id, list_in_table(entries_of, id), error))
            return FALSE;
    return TRUE;
}

gboolean failure_pages_write(Site *site, GError **error)
{
    g_autoptr(GPtrArray) causes = entries_with_flakes(site->entries);
    g_autoptr(GPtrArray) groups = entries_groups(causes, entries_by_id);
    EACH (const Group, group, groups)
        if (has_page(site, group->key) && !write_history(site, group, error))
            return FALSE;
    return write_redirects(site, error);
}
