#include "site/site.h"

#include "base/limits.h"
#include "base/list.h"
#include "base/text.h"
#include "build-config.h"
#include "model/site_path.h"
#include "site/failure_pages.h"
#include "site/overview_pages.h"
#include "site/pull_pages.h"
#include "site/search.h"
#include "template/builtin.h"

#include <string.h>

/* The subject prefix without its brackets. */
static char *name_of(const Config *config)
{
    g_autofree char *prefix = g_strdelimit(g_strdup(config->digest.subject_prefix), "[]", ' ');
    g_autofree char *name = text_one_line(prefix);
    return g_strdup(*name ? name : "Buildbot");
}

/* The paths of the pages that others may link to. */
static GHashTable *list_pages(const Digest *digest, const GPtrArray *entries)
{
    GHashTable *pages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (const DigestPull, entry, digest->pulls)
        g_hash_table_add(pages, site_path_pull(entry->pull));
    EACH (const DigestBuilder, builder, digest->builders)
        g_hash_table_add(pages, site_path_builder(builder->name));
    failure_pages_list(entries, pages);
    return pages;
}

gboolean site_write(const SiteRequest *request, const Digest *digest, GError **error)
{
    g_autoptr(OutputDir) output = output_dir_open(request->folder, error);
    if (!output)
        return FALSE;
    GTimeZone *zone = request->config->digest.timezone;
    g_autoptr(GPtrArray) entries = entries_of(digest, zone);
    g_autoptr(GHashTable) pages = list_pages(digest, entries);
    g_autofree char *name = name_of(request->config);
    Site site = {.config = request->config,
                 .zone = zone,
                 .store = request->store,
                 .templates = request->templates,
                 .digest = digest,
                 .entries = entries,
                 .pages = pages,
                 .clock = {zone, NULL, digest->analysis->evidence->as_of},
                 .name = name,
                 .output = output,
                 .setup = request->setup};
    /* The pages that readers start from come last, so that their links lead somewhere at once. */
    return page_write(&site, &(Page){.path = "style.css", "style.css"}, cJSON_CreateObject(),
                      error) &&
           pull_pages_write(&site, error) && failure_pages_write(&site, error) &&
           overview_pages_write_days(&site, error) && overview_pages_write_builders(&site, error) &&
           search_write(&site, error) && overview_pages_write_front(&site, error) &&
           output_dir_finish(output, request->stamp, error);
}

/* `text` may be NULL. */
static void add_to_hash(GChecksum *hash, const char *text)
{
    g_checksum_update(hash, (const guchar *)(text ? text : ""),
                      text ? (gssize)strlen(text) + 1 : 1);
}

static void add_own_templates(GChecksum *hash, const char *templates)
{
    g_autofree char *folder = g_build_filename(templates, "site", NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) paths = list_new(g_free);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    list_sort(paths, (GCompareFunc)strcmp);
    EACH (const char, path, paths) {
        g_autofree char *text = text_read_file(path, LIMIT_CONFIG_BYTES, NULL);
        add_to_hash(hash, path);
        add_to_hash(hash, text);
    }
}

char *site_setup(const Config *config, Store *store)
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_MD5);
    g_autofree char *rules = store_get(store, "rules");
    const char *const settings[] = {
        PACKAGE_VERSION,           rules,
        config->site.url,          config->digest.subject_prefix,
        config->subscriptions.url, g_time_zone_get_identifier(config->digest.timezone),
    };
    for (gsize i = 0; i < G_N_ELEMENTS(settings); i++)
        add_to_hash(hash, settings[i]);
    for (const BuiltinTemplate *builtin = builtin_templates; builtin->name; builtin++)
        if (g_str_has_prefix(builtin->name, "site/"))
            add_to_hash(hash, builtin->text);
    if (config->digest.templates)
        add_own_templates(hash, config->digest.templates);
    return g_strdup(g_checksum_get_string(hash));
}
