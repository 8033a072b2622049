#include "site/author_pages.h"

#include "model/site_path.h"
#include "site/feed.h"

gboolean author_pages_write(Site *site, const char *author, GError **error)
{
    g_autoptr(SiteEntries) newest = site_entries_newest(site->index, author, PARTS_ROWS);
    if (newest->all->len == 0)
        return TRUE;
    g_autoptr(cJSON) details = site_entries_details(site->index, groups_last(newest->all));
    const char *name = indexing_text(details, "name"), *login = indexing_text(details, "login");
    login = login || g_strcmp0(name, author) == 0 ? login : author;
    const char *heading = name ? name : login;
    g_autofree char *path = site_path_author(author);
    g_autofree char *feed = site_path_author_feed(author);
    if (!feed_write(site, feed, path, heading, newest->all, FEED_ITEMS, error))
        return FALSE;

    g_autoptr(cJSON) row = cJSON_CreateObject();
    json_put_text(row, "label", heading);
    json_put_text(row, "login", login);
    json_put_text(row, "href", path);
    site_index_put_part(site->index, site->owner, PART_AUTHOR_ROW, author, row);

    cJSON *open = site_index_part(site->index, PART_OPEN, author);
    cJSON *model = open ? open : cJSON_CreateObject();
    gint64 total = site_entries_count_of_author(site->index, author);
    g_autofree char *query = parts_query("author", author);
    json_put_text(model, "login", login);
    json_put_text(model, "feed_href", feed);
    json_take_text(model, "builds", phrase_count(total, "failed build"));
    parts_put_rows(model, site, newest->all, total, query);
    return page_write(site, &(Page){.path = path, "author.html", heading}, model, error);
}
