#include "site/page.h"

#include "view/privacy.h"

#include <string.h>

gboolean page_shows_everything(const Site *site)
{
    return site->window.since == WINDOW_NO_START && site->window.until == WINDOW_NO_END &&
           (!site->filter || filter_is_empty(site->filter));
}

StatusContext page_status_context(const Site *site)
{
    return (StatusContext){site->context->config, site->store, site->clock, site->polled,
                           site->context->now};
}

const char *page_root(const char *path)
{
    return strchr(path, '/') ? "../" : "";
}

static void put_frame(const Site *site, const Page *page, cJSON *model)
{
    json_put_text(model, "site_name", site->name);
    json_put_text(model, "heading", page->heading);
    json_put_text(model, "root", page_root(page->path));
    json_put_text(model, "zone", g_time_zone_get_identifier(site->zone));
    json_put_text(model, "subscribe_url", site->context->config->subscriptions.url);
    json_put_flag(model, "is_watching", site->context->config->buildbot.watch != NULL);
    if (page->tab)
        json_put_flag(model, page->tab, TRUE);
}

/* An incident is always shown whole, so it can name PRs and builders that the site leaves out. */
static void redirect_dead_links(Site *site, cJSON *model)
{
    for (cJSON *item = model->child; item; item = item->next) {
        redirect_dead_links(site, item);
        const char *href = cJSON_GetStringValue(item);
        if (!href || !item->string || !g_str_has_suffix(item->string, "href") || !strchr(href, '/'))
            continue;
        g_autofree char *path = g_strndup(href, strcspn(href, "#"));
        gboolean is_of_a_day = g_str_has_prefix(path, "day/") || g_str_has_prefix(path, "pr/none");
        if (g_str_has_suffix(path, ".html") && !is_of_a_day &&
            !g_hash_table_contains(site->paths, path)) {
            cJSON_SetValuestring(item, PAGE_LEFT_OUT);
            site->has_dead_ends = TRUE;
        }
    }
}

gboolean page_write(Site *site, const Page *page, cJSON *model, GError **error)
{
    g_autoptr(cJSON) owned = model;
    put_frame(site, page, owned);
    if (site->paths)
        redirect_dead_links(site, owned);
    privacy_mask(owned);
    g_autofree char *name = g_strconcat("site/", page->template_name, NULL);
    g_autofree char *text = templates_render(site->context->templates, name, owned, error);
    return text && page_write_text(site, page->path, text, error);
}

gboolean page_write_text(Site *site, const char *path, const char *text, GError **error)
{
    return store_check(site->store, error) && output_dir_put(site->output, path, text, error);
}

gboolean page_remove(Site *site, const char *path, GError **error)
{
    return page_write_text(site, path, NULL, error);
}

gboolean page_write_forward(Site *site, const char *path, const char *heading, cJSON *links,
                            GError **error)
{
    g_autoptr(cJSON) model = cJSON_CreateObject();
    json_put(model, "links", links);
    if (!links->child)
        return page_remove(site, path, error);
    const char *only = links->child->next ? NULL : json_text(links->child, "href");
    json_put_text(model, "redirect", only);
    return page_write(site, &(Page){.path = path, "links.html", heading}, g_steal_pointer(&model),
                      error);
}
