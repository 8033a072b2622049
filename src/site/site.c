#include "site/site.h"

#include "base/list.h"
#include "base/text.h"
#include "incidents/update.h"
#include "site/builder_pages.h"
#include "site/update.h"
#include "view/load.h"

/* The subject prefix without its brackets. */
static char *name_of(const Config *config)
{
    g_autofree char *prefix = g_strdelimit(g_strdup(config->digest.subject_prefix), "[]", ' ');
    g_autofree char *name = text_one_line(prefix);
    return g_strdup(*name ? name : "Buildbot");
}

static Site site_new(const Context *context, const Window *window)
{
    GTimeZone *zone = context->config->digest.timezone;
    Site site = {.context = context,
                 .zone = zone,
                 .window = *window,
                 .clock.zone = zone,
                 .name = name_of(context->config)};
    for (PageKind kind = 0; kind < PAGE_KIND_COUNT; kind++)
        site.stale[kind] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return site;
}

static void site_clear(Site *site)
{
    for (PageKind kind = 0; kind < PAGE_KIND_COUNT; kind++)
        g_hash_table_unref(site->stale[kind]);
    g_clear_pointer(&site->index, store_close);
    g_clear_pointer(&site->output, output_dir_free);
    g_free(site->owner);
    g_free(site->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Site, site_clear)

/* All pages show the store at one moment, whatever other runs add meanwhile. */
static void begin_reading(Site *site)
{
    store_begin_reading(site->context->store);
    site->clock.as_of = load_as_of(site->context, &site->window);
    store_begin(site->index);
}

/* Ends what begin_reading began. */
static gboolean write_site(Site *site, const GPtrArray *segments, gboolean is_new, GError **error)
{
    if (is_new)
        builder_pages_mark_watched(site);
    gboolean written = output_dir_use_index(site->output, site->index, is_new, error) &&
                       update_pages(site, segments, error);
    return store_commit(site->context->store, written ? error : NULL) && written;
}

gboolean site_export(const Context *context, const char *folder, const Window *window,
                     const Filter *filter, GError **error)
{
    g_auto(Site) site = site_new(context, window);
    site.filter = filter;
    site.output = incidents_update(context, error) ? output_dir_open(folder, error) : NULL;
    if (!site.output)
        return FALSE;
    site.index = site_index_open(NULL, TRUE);
    begin_reading(&site);
    g_autoptr(GPtrArray) segments = update_all_segments(&site);
    return write_site(&site, segments, TRUE, error) && output_dir_finish(site.output, NULL, error);
}

gboolean site_keep(const Context *context, const char *folder, GError **error)
{
    return !folder || site_export(context, folder, &WINDOW_ALL, NULL, error);
}
