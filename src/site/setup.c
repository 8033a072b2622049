#include "site/setup.h"

#include "base/limits.h"
#include "base/list.h"
#include "base/text.h"
#include "build-config.h"
#include "template/builtin.h"

#include <string.h>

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

char *setup_hash(const Config *config, Store *store)
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_MD5);
    g_autofree char *rules = store_get(store, "rules");
    const char *const settings[] = {
        PACKAGE_VERSION,
        rules,
        config->project.repository,
        config->buildbot.watch,
        config->site.url,
        config->digest.subject_prefix,
        config->subscriptions.url,
        g_time_zone_get_identifier(config->digest.timezone),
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
