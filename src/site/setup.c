#include "site/setup.h"

#include "base/limits.h"
#include "base/text.h"
#include "build-config.h"
#include "template/builtin.h"
#include "template/mustache.h"

#include <string.h>

/* `text` may be NULL. */
static void add_to_hash(GChecksum *hash, const char *text)
{
    g_checksum_update(hash, (const guchar *)(text ? text : ""),
                      text ? (gssize)strlen(text) + 1 : 1);
}

typedef struct {
    GChecksum *hash;
    const char *folder;
} OwnTemplates;

static char *load_and_hash(const char *name, char **place, gpointer data,
                           G_GNUC_UNUSED GError **error)
{
    const OwnTemplates *own = data;
    *place = g_build_filename(own->folder, name, NULL);
    char *text = text_read_file(*place, LIMIT_CONFIG_BYTES, NULL);
    add_to_hash(own->hash, text);
    return text;
}

/* The engine finds the partials, wherever in the folder they are. Rendering reports any mistake. */
static void add_own_templates(GChecksum *hash, const char *folder)
{
    OwnTemplates own = {hash, folder};
    g_autoptr(Mustache) engine = mustache_new(load_and_hash, &own);
    for (const BuiltinTemplate *builtin = builtin_templates; builtin->name; builtin++)
        mustache_check(engine, builtin->name, NULL);
}

char *setup_hash(const Config *config)
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_MD5);
    const char *const settings[] = {
        PACKAGE_VERSION,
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
