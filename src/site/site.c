#include "site/site.h"

#include "base/list.h"
#include "base/text.h"
#include "site/builder_pages.h"
#include "site/setup.h"
#include "site/update.h"
#include "store/site_changes.h"
#include "view/load.h"

/* An index is trusted only if it fits the folder, the store and the setup. It shares a random stamp
 * with the folder, and with the store a random mark that is replaced whenever there is work. A
 * counter would not do, because a store that was restored from a backup would count to it again. */
#define STAMP "stamp"
#define MARK "site_mark"
#define SETUP "setup"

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
    site.output = output_dir_open(folder, error);
    if (!site.output)
        return FALSE;
    site.index = site_index_open(NULL, TRUE);
    begin_reading(&site);
    g_autoptr(GPtrArray) segments = update_all_segments(&site);
    return write_site(&site, segments, TRUE, error) && output_dir_finish(site.output, NULL, error);
}

static gboolean index_has(Store *index, const char *name, const char *value)
{
    g_autofree char *kept = store_get(index, name);
    return value && g_strcmp0(kept, value) == 0;
}

static gboolean index_fits(const Site *site, const char *setup)
{
    g_autofree char *stamp = store_get(site->index, STAMP);
    g_autofree char *mark = store_get(site->context->store, MARK);
    return output_dir_has_stamp(site->output, stamp) && index_has(site->index, MARK, mark) &&
           index_has(site->index, SETUP, setup) && site_changes_are_logged(site->context->store);
}

static gboolean start_anew(Site *site, const char *setup, GError **error)
{
    Store *store = site->context->store;
    store_close(site->index);
    site->index = site_index_open(store, TRUE);
    g_autofree char *stamp = g_uuid_string_random();
    store_set(site->index, STAMP, stamp);
    store_set(site->index, SETUP, setup);
    /* The log starts before the store is read, so that no change can slip in between. */
    store_begin(store);
    site_changes_start(store);
    return store_commit(store, error) && store_check(site->index, error);
}

static gboolean keep(Site *site, GError **error)
{
    Store *store = site->context->store;
    g_autofree char *setup = setup_hash(site->context->config, store);
    site->index = site_index_open(store, FALSE);
    gboolean is_new = !index_fits(site, setup);
    if (is_new && !start_anew(site, setup, error))
        return FALSE;
    begin_reading(site);
    g_auto(News) news = dependencies_read_news(store);
    g_autoptr(GPtrArray) segments =
        is_new ? update_all_segments(site) : update_stale_segments(site, &news);
    EACH (const char, builder, news.builders)
        page_mark_stale(site, PAGE_BUILDER, builder);
    g_autofree char *mark = update_has_work(site, segments) ? g_uuid_string_random() : NULL;
    if (mark)
        store_set(site->index, MARK, mark);
    if (!write_site(site, segments, is_new, error))
        return FALSE;
    if (mark || news.position) {
        store_begin(store);
        site_changes_forget(store, news.position);
        if (mark)
            store_set(store, MARK, mark);
        if (!store_commit(store, error))
            return FALSE;
    }
    /* Until the index is committed the marks differ, so after a crash the next run starts anew. */
    g_autofree char *stamp = store_get(site->index, STAMP);
    return output_dir_finish(site->output, stamp, error) && store_commit(site->index, error);
}

static gboolean stop_keeping(Store *store, GError **error)
{
    if (!site_changes_are_logged(store))
        return store_check(store, error);
    site_index_delete(store);
    store_begin(store);
    site_changes_stop(store);
    return store_commit(store, error);
}

gboolean site_keep(const Context *context, const char *folder, GError **error)
{
    if (!folder)
        return stop_keeping(context->store, error);
    g_auto(Site) site = site_new(context, &WINDOW_ALL);
    site.is_kept = TRUE;
    site.output = output_dir_open(folder, error);
    if (!site.output)
        return FALSE;
    gboolean kept = keep(&site, error);
    if (!kept) /* it may be what is damaged */
        site_index_delete(context->store);
    return kept;
}
