#include "base/list.h"
#include "model/site_path.h"
#include "site/cards.h"
#include "site/feed.h"
#include "site/pages.h"

static gboolean write_author(Site *site, const char *key, const Person *person,
                             const GPtrArray *rows, guint count, GError **error)
{
    /* The key may be a login that only the author's other PRs have told. */
    const char *login = person->login || g_strcmp0(person->name, key) == 0 ? person->login : key;
    g_autofree char *path = site_path_author(key);
    g_autofree char *query = parts_query("author", key);
    g_autoptr(GPtrArray) open = site_rows_open_breakages(site->store, key, site->clock.as_of);
    cJSON *model = cJSON_CreateObject();
    cards_put_sections(model, site, open, TRUE);
    json_put_text(model, "login", login);
    json_take_text(model, "feed_href", site_path_author_feed(key));
    json_take_text(model, "builds", phrase_count(count, "failed build"));
    parts_put_rows(model, site, rows, query);
    return page_write(site, &(Page){.path = path, "author.html", person->name ? person->name : key},
                      model, error);
}

/* An author is known by name until a mail tells the login. The name's page then leads on, and its
 * feed stays, because a feed reader follows no link. */
gboolean author_page_write(Site *site, const char *key, GError **error)
{
    g_autofree char *path = site_path_author(key);
    g_autofree char *feed = site_path_author_feed(key);
    g_autoptr(GPtrArray) authors = site_pages_authors_called(site->store, key);
    if (!authors->len)
        return page_remove(site, feed, error) && page_remove(site, path, error);
    g_autofree char *newest = site_pages_last_pull_of(site->store, key);
    const Person *person = newest ? selection_pull(site->selection, newest)->author : NULL;
    g_autoptr(GArray) times = site_rows_times_of_author(site->store, key);
    RowScope scope = ROW_SCOPE(ROWS_OF_AUTHOR, key);
    if (times->len > PARTS_ROWS)
        scope.since = g_array_index(times, gint64, PARTS_ROWS);
    g_autoptr(GPtrArray) rows = parts_newest(site, scope);
    if (!feed_write(site, feed, path, person && person->name ? person->name : key, rows, FEED_ITEMS,
                    error))
        return FALSE;
    if (person)
        return write_author(site, key, person, rows, times->len, error);
    cJSON *links = cJSON_CreateArray();
    EACH (const char, author, authors)
        links_append(links, g_strdup(author), site_path_author(author));
    return page_write_forward(site, path, "This author has a new page", links, error);
}
