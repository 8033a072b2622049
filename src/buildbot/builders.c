#include "buildbot/builders.h"

#include "model/report.h"

#include <string.h>

GHashTable *builders_fetch(Api *api, GError **error)
{
    static const char path[] = "builders";
    g_autoptr(cJSON) builders = api_list(api, path, "builders", NULL, error);
    if (!builders)
        return NULL;
    g_autoptr(GHashTable) builders_by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (const cJSON *builder = builders->child; builder; builder = builder->next) {
        gint64 id = api_number(builder, "builderid");
        const char *name = api_text(builder, "name");
        if (id < 0 || !*name) {
            api_reject(api, path, error);
            return NULL;
        }
        g_hash_table_insert(builders_by_name, g_strdup(name), g_memdup2(&id, sizeof id));
    }
    /* One that has sent reports has builders; without any, it is still starting. */
    if (!builders->child) {
        api_fail(api, path, ERROR_TEMPORARY, "it lists no builders", error);
        return NULL;
    }
    return g_steal_pointer(&builders_by_name);
}

gint64 builders_id(GHashTable *builders_by_name, const char *builder, const char *build_url)
{
    const gint64 *id = g_hash_table_lookup(builders_by_name, builder);
    g_autofree char *linked = NULL;
    g_autofree char *url = report_parse_url(build_url, &linked, NULL);
    if (!id || !url)
        return -1;
    g_autofree char *digits = g_strdup_printf("%" G_GINT64_FORMAT, *id);
    g_autofree char *name = g_uri_unescape_string(linked, NULL);
    return strcmp(linked, digits) == 0 || g_strcmp0(name, builder) == 0 ? *id : -1;
}
