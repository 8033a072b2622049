#include "site/feed.h"

#include "base/moment.h"

#define BUILDERS_NAMED 6

/* Without the site's URL a link is relative, which readers resolve against the feed's own address.
 * Takes `href`. */
static char *link_to(const Site *site, const char *root, char *href)
{
    g_autofree char *relative = href;
    return site->context->config->site.url
               ? links_site_url(site->context->config, g_steal_pointer(&relative))
               : g_strconcat(root, relative, NULL);
}

/* Returns when the failure last changed. */
static gint64 append_item(cJSON *items, const Site *site, const char *root,
                          const GPtrArray *entries)
{
    const SiteEntry *first = groups_first(entries);
    g_autoptr(cJSON) details = site_entries_details(site->index, first);
    const char *closed = indexing_text(details, "closed"), *name = indexing_text(details, "name");
    gint64 updated = 0;
    if (closed)
        moment_parse_iso(closed, NULL, &updated);
    updated = MAX(updated, groups_last(entries)->time);

    cJSON *item = json_append_object(items);
    /* The first build names the entry, since better rules may change the failure's id. */
    g_autofree char *id =
        g_strjoin("/", first->url, first->role == ROLE_MAIN ? NULL : first->id, NULL);
    json_take_text(item, "id", g_uri_escape_string(id, ":/#?=&%", FALSE));
    json_take_text(item, "link",
                   link_to(site, root, g_strdup(indexing_text(details, "failure_href"))));
    indexing_copy(item, details, DETAILS("label", "title", "cause", "reason", "outcome"));
    json_put_text(item, "author", name ? name : indexing_text(details, "login"));
    json_take_text(item, "builder_names", parts_names(entries, groups_by_builder, BUILDERS_NAMED));
    json_put_text(item, "verdict", verdict_names[first->verdict]);
    json_take_text(item, "published", moment_iso(first->time));
    json_take_text(item, "updated", moment_iso(updated));
    return updated;
}

gboolean feed_write(Site *site, const char *path, const char *page, const char *title,
                    const GPtrArray *entries, guint most, GError **error)
{
    const char *root = page_root(path);
    g_autoptr(GPtrArray) groups = groups_of(entries, groups_by_failure);
    cJSON *model = cJSON_CreateObject();
    cJSON *items = json_put_array(model, "items");
    gint64 updated = 0;
    for (guint i = 0; i < MIN(groups->len, most); i++) {
        const Group *group = groups->pdata[groups->len - 1 - i];
        gint64 changed = append_item(items, site, root, group->entries);
        updated = MAX(updated, changed);
    }
    json_take_text(model, "id", link_to(site, "urn:botdigest:", g_strdup(path)));
    json_take_text(model, "self", link_to(site, root, g_strdup(path)));
    json_take_text(model, "link", link_to(site, root, g_strdup(page)));
    json_take_text(model, "updated", moment_iso(updated));
    return page_write(site, &(Page){.path = path, "feed.xml", title}, model, error);
}
