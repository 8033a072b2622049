#include "site/page.h"

#include "base/text.h"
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
static char *fingerprint_of(const cJSON *model)
{
    g_autoptr(GString) flat = g_string_new(NULL);
    flatten(flat, model);
    return g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)flat->str, flat->len);
}

gboolean page_shows_everything(const Site *site)
{
    return site->window.since == WINDOW_NO_START && site->window.until == WINDOW_NO_END &&
           (!site->filter || filter_is_empty(site->filter));
}

void page_begin(Site *site, const char *kind, const char *key)
{
    text_replace(&site->owner, g_strjoin(" ", kind, key, NULL));
    site_index_release(site->index, site->owner);
}

void page_mark_stale(Site *site, PageKind kind, const char *key)
{
    if (key && !g_hash_table_contains(site->stale[kind], key))
        g_hash_table_add(site->stale[kind], g_strdup(key));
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

gboolean page_write(Site *site, const Page *page, cJSON *model, GError **error)
{
    g_autoptr(cJSON) owned = model;
    put_frame(site, page, owned);
    g_autofree char *fingerprint = site->is_kept && page->complete ? fingerprint_of(owned) : NULL;
    if (fingerprint && output_dir_keep(site->output, site->owner, page->path, fingerprint))
        return TRUE;
    if ((page->complete && !page->complete(site, owned, page->data, error)) ||
        !store_check(site->context->store, error))
        return FALSE;
    privacy_mask(owned);
    g_autofree char *name = g_strconcat("site/", page->template_name, NULL);
    g_autofree char *text = templates_render(site->context->templates, name, owned, error);
    return text && output_dir_put(site->output, site->owner, page->path, text, fingerprint, error);
}

gboolean page_write_text(Site *site, const char *path, const char *text, GError **error)
{
    return output_dir_put(site->output, site->owner, path, text, NULL, error);
}
