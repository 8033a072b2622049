#include "buildbot/build_json.h"

#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

#define PROPERTY_CHARS 500

/* A property is [value, source]. Returns NULL unless its value is some text. */
static char *property_of(const cJSON *build, const char *name)
{
    const cJSON *all = cJSON_GetObjectItemCaseSensitive(build, "properties");
    const cJSON *pair = cJSON_GetObjectItemCaseSensitive(all, name);
    g_autofree char *value = text_one_line(cJSON_GetStringValue(cJSON_GetArrayItem(pair, 0)));
    return value && *value ? text_truncate(value, PROPERTY_CHARS) : NULL;
}

Build *build_json_read(const cJSON *json, const char *branch)
{
    const cJSON *complete = cJSON_GetObjectItemCaseSensitive(json, "complete");
    gboolean has_ended = cJSON_IsTrue(complete);
    gint64 result = api_number(json, "results");
    g_autoptr(Build) build = g_new(Build, 1);
    *build = (Build){
        .id = api_number(json, "buildid"),
        .builder_id = api_number(json, "builderid"),
        .number = api_number(json, "number"),
        .started = api_number(json, "started_at"),
        .ended = has_ended ? api_number(json, "complete_at") : 0,
        .result = has_ended && result <= RESULT_CANCELLED ? (int)result
                  : has_ended                             ? RESULT_FAILURE
                                                          : RESULT_RUNNING,
        .revision = property_of(json, "revision"),
        .worker = property_of(json, "workername"),
    };
    if (build->builder_id < 0 || build->number < 0 || !cJSON_IsBool(complete) ||
        (has_ended && (result < 0 || build->ended < 0)))
        return NULL;

    /* LLVM names a scheduler "BRANCH:PROJECTS". */
    g_autofree char *scheduler = property_of(json, "scheduler");
    g_autofree char *built = property_of(json, "branch");
    g_autofree char *prefix = g_strconcat(branch, ":", NULL);
    if (scheduler && g_str_has_prefix(scheduler, prefix))
        build->projects = g_strdup(scheduler + strlen(prefix));
    build->is_void = text_matches("*force*", scheduler) || (built && strcmp(built, branch) != 0) ||
                     build->result == RESULT_SKIPPED || build->result >= RESULT_RETRY;
    return g_steal_pointer(&build);
}

gboolean build_json_check_warnings(Api *api, Build *build, GError **error)
{
    static Pattern checkout = PATTERN("(?i)^(?:update|checkout|clone|git)\\b");
    g_autofree char *path =
        g_strdup_printf("builders/%" G_GINT64_FORMAT "/builds/%" G_GINT64_FORMAT "/steps",
                        build->builder_id, build->number);
    g_autoptr(GError) fault = NULL;
    g_autoptr(cJSON) steps = api_list(api, path, "steps", API_ANSWER_BYTES, &fault);
    if (!steps)
        return fault->code == ERROR_NO_INPUT || error_propagate(error, g_steal_pointer(&fault));
    const cJSON *last = NULL;
    for (const cJSON *step = steps->child; step; step = step->next)
        if (api_number(step, "results") != RESULT_SKIPPED &&
            api_number(step, "number") > api_number(last, "number"))
            last = step;
    build->is_void = pattern_test(&checkout, api_text(last, "name"));
    return TRUE;
}
