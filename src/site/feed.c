#include "site/feed.h"

#include "base/moment.h"
#include "view/phrase.h"
#include "view/reason.h"

#define BUILDERS_NAMED 6

/* Without the site's URL a link is relative, which readers resolve against the feed's own address.
 * Takes `href`. */
static char *link_to(const Site *site, const char *root, char *href)
{
    g_autofree char *relative = href;
    return site->config->site.url ? links_site_url(site->config, g_steal_pointer(&relative))
                                  : g_strconcat(root, relative, NULL);
}

/* Returns when the failure last changed. */
static gint64 append_item(cJSON *items, const Site *site, const char *root,
                          const GPtrArray *entries)
{
    const Report *first = entries_first(entries)->report;
    const Failure *failure = entries_first(entries)->failure;
    const Pull *pull = failure->pull;
    const Commit *closing = phrase_closing_commit(failure_incident(failure));
    gint64 updated = MAX(entries_last(entries)->report->time, closing ? closing->time : 0);

    cJSON *item = json_append_object(items);
    /* The first build names the entry, since better rules may change the failure's id. */
    json_take_text(item, "id", g_uri_escape_string(first->url, ":/#?=&%", FALSE));
    json_take_text(item, "link", link_to(site, root, links_failure_href(first, site->zone)));
    json_take_text(item, "label", phrase_pull(pull));
    json_put_text(item, "title", pull->title);
    json_put_text(item, "author", person_label(pull->author));
    json_take_text(item, "cause", phrase_cause(report_main_cause(first)));
    json_take_text(item, "builder_names", parts_names(entries, entries_by_builder, BUILDERS_NAMED));
    json_put_text(item, "verdict", verdict_names[failure_verdict(failure)]);
    json_take_text(item, "reason", reason_of_failure(failure, site->zone));
    json_take_text(item, "outcome",
                   phrase_sentence(phrase_closing(&site->clock, failure_incident(failure))));
    json_take_text(item, "published", moment_iso(first->time));
    json_take_text(item, "updated", moment_iso(updated));
    return updated;
}

/* Builds with no PR are unrelated to each other, even where they fail alike. */
static char *by_item(const Entry *entry)
{
    return entry->report->pr ? entries_by_failure(entry) : g_strdup(entry->report->url);
}

gboolean feed_write(Site *site, const char *path, const char *page, const char *title,
                    const GPtrArray *entries, guint most, GError **error)
{
    const char *root = page_root(path);
    g_autoptr(GPtrArray) groups = entries_groups(entries, by_item);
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
