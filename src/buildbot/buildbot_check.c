#include "buildbot/buildbot_check.h"

#include "base/list.h"
#include "base/text.h"
#include "buildbot/api.h"
#include "model/build.h"

#define RECENT 500 /* changes, and builds */
#define SOURCES_NAMED 5

static guint count_watched(const char *watch, const gpointer *names)
{
    guint count = 0;
    for (; *names; names++)
        count += build_is_watched(watch, *names);
    return count;
}

static gboolean check_watch(const Api *api, const gpointer *names, GError **error)
{
    g_autoptr(GPtrArray) patterns = list_split(api->config->buildbot.watch, ",");
    EACH (const char, pattern, patterns) {
        if (count_watched(pattern, names))
            continue;
        const char *closest = text_closest(pattern, (const char *const *)names);
        return error_set(
            error, ERROR_CONFIG, "watch in [buildbot]: no builder matches \"%s\"%s%s%s", pattern,
            closest ? "; did you mean " : "", closest ? closest : "", closest ? "?" : "");
    }
    return TRUE;
}

/* A build has it as a property, and a change as a member. */
static char *field_of(const cJSON *item, const char *name)
{
    char *property = api_property(item, name);
    return property ? property : api_line(api_text(item, name), API_FIELD_CHARS);
}

/* "python/cpython (branch main)" */
static char *describe_source(const char *url, const char *branch)
{
    g_autofree char *name = *url ? project_repository_name(url) : g_strdup("an unnamed repository");
    return *branch ? g_strdup_printf("%s (branch %s)", name, branch) : g_steal_pointer(&name);
}

/* Fails if all of `items` that say what they are of, and at least one, are not the project's. */
static gboolean check_items(const Project *project, const char *collection, const cJSON *items,
                            GError **error)
{
    g_autoptr(GPtrArray) others = list_new(g_free);
    for (const cJSON *item = items->child; item; item = item->next) {
        g_autofree char *url = field_of(item, "repository");
        g_autofree char *branch = field_of(item, "branch");
        if (!*url && !*branch)
            continue;
        if (project_is_own_url(project, url) && project_is_own_branch(project, branch))
            return TRUE;
        g_autofree char *source = describe_source(url, branch);
        list_add_string_once(others, source);
    }
    if (!others->len)
        return TRUE;
    gboolean has_more = others->len > SOURCES_NAMED;
    g_ptr_array_set_size(others, MIN((int)others->len, SOURCES_NAMED));
    g_autofree char *found = list_join(others, ", ");
    g_autofree char *own = describe_source(
        project->location ? project->location : project->repository, project->branch);
    return error_set(
        error, ERROR_CONFIG,
        "[project] names %s, but the recent %s are of %s%s; correct its repository or branch", own,
        collection, found, has_more ? " and others" : "");
}

static gboolean fail_to_ask(Api *api, GError **error)
{
    return error_set(error, api->error->code == ERROR_DENIED ? ERROR_DENIED : ERROR_TEMPORARY, "%s",
                     api->error->message);
}

static gboolean check_recent(Api *api, const char *collection, const char *query, GError **error)
{
    g_autoptr(cJSON) items = api_list(api, collection, "%s?%s&limit=%d", collection, query, RECENT);
    return items ? check_items(&api->config->project, collection, items, error)
                 : fail_to_ask(api, error);
}

char *buildbot_check(const Config *config, GError **error)
{
    g_autoptr(Api) api = api_new(config, error);
    if (!api || !(api_load_builders(api) || fail_to_ask(api, error)))
        return NULL;
    guint count = 0;
    g_autofree gpointer *names = g_hash_table_get_keys_as_array(api->builder_ids, &count);
    if (!check_watch(api, names, error) ||
        !check_recent(api, "changes",
                      "order=-changeid&field=changeid&field=repository&field=branch", error) ||
        !check_recent(api, "builds", "order=-buildid&property=repository&property=branch", error))
        return NULL;
    g_autofree char *watched =
        g_strdup_printf(", %u of them watched", count_watched(config->buildbot.watch, names));
    return g_strdup_printf("%s has %u builder%s%s", api->pages, count, text_plural(count),
                           config->buildbot.watch ? watched : "");
}
