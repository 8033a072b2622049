#include "site/page.h"

#include "view/privacy.h"

#include <string.h>

static void flatten(GString *out, const cJSON *item)
{
    g_string_append_c(out, (char)item->type);
    if (item->valuestring)
        g_string_append_len(out, item->valuestring, (gssize)strlen(item->valuestring) + 1);
    else if (cJSON_IsNumber(item))
        g_string_append_len(out, (const char *)&item->valuedouble, sizeof item->valuedouble);
    for (const cJSON *child = item->child; child; child = child->next)
        flatten(out, child);
    g_string_append_c(out, '\0');
}

/* It only tells a page from its own last version, so a quick hash will do. */
static char *fingerprint_of(const Site *site, const cJSON *model)
{
    g_autoptr(GString) flat = g_string_new(site->setup);
    flatten(flat, model);
    return g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)flat->str, flat->len);
}

View page_view(const Site *site, const Digest *digest, const Outline *outline)
{
    return (View){.digest = digest,
                  .outline = outline,
                  .config = site->config,
                  .zone = site->zone,
                  .pages = site->pages};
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
    json_put_text(model, "subscribe_url", site->config->subscriptions.url);
    if (page->tab)
        json_put_flag(model, page->tab, TRUE);
}

gboolean page_write(Site *site, const Page *page, cJSON *model, GError **error)
{
    g_autoptr(cJSON) owned = model;
    put_frame(site, page, owned);
    g_autofree char *fingerprint = site->setup ? fingerprint_of(site, owned) : NULL;
    if (fingerprint && output_dir_keep(site->output, page->path, fingerprint))
        return TRUE;
    if ((page->complete && !page->complete(site, owned, page->data, error)) ||
        !store_check(site->store, error))
        return FALSE;
    privacy_mask(owned);
    g_autofree char *name = g_strconcat("site/", page->template_name, NULL);
    g_autofree char *text = templates_render(site->templates, name, owned, error);
    return text && output_dir_put(site->output, page->path, text, fingerprint, error);
}
