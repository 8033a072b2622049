#include "buildbot/check.h"

#include "base/list.h"
#include "base/text.h"
#include "buildbot/api.h"

static guint count_watched(const char *watch, const gpointer *names)
{
    guint count = 0;
    for (; *names; names++)
        count += build_is_watched(watch, *names);
    return count;
}

char *check_buildbot(const Config *config, GError **error)
{
    g_autoptr(Api) api = api_new(config, error);
    if (!api || !api_load_builders(api, error)) {
        if (api && (*error)->code != ERROR_DENIED)
            (*error)->code = ERROR_TEMPORARY;
        return NULL;
    }
    guint count = g_hash_table_size(api->builder_ids);
    g_autoptr(GPtrArray) patterns = list_split(config->buildbot.watch, ",");
    g_autofree gpointer *names = g_hash_table_get_keys_as_array(api->builder_ids, NULL);
    EACH (const char, pattern, patterns) {
        if (!count_watched(pattern, names)) {
            const char *closest = text_closest(pattern, (const char *const *)names);
            error_set(error, ERROR_CONFIG, "watch in [buildbot]: no builder matches \"%s\"%s%s%s",
                      pattern, closest ? "; did you mean " : "", closest ? closest : "",
                      closest ? "?" : "");
            return NULL;
        }
    }
    g_autofree char *watched =
        g_strdup_printf(", %u of them watched", count_watched(config->buildbot.watch, names));
    return g_strdup_printf("%s has %u builder%s%s", api->pages, count, text_plural(count),
                           patterns->len ? watched : "");
}
