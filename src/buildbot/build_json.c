#include "buildbot/build_json.h"

#include "base/text.h"

#include <string.h>

Build *build_json_read(const cJSON *json, const Project *project)
{
    const cJSON *complete = cJSON_GetObjectItemCaseSensitive(json, "complete");
    gboolean has_ended = cJSON_IsTrue(complete);
    gint64 result = api_number(json, "results");
    g_autoptr(Build) build = build_new();
    build->id = api_number(json, "buildid");
    build->builder_id = api_number(json, "builderid");
    build->number = api_number(json, "number");
    build->started = api_number(json, "started_at");
    build->ended = has_ended ? api_number(json, "complete_at") : 0;
    build->result = !has_ended                   ? RESULT_RUNNING
                    : result <= RESULT_CANCELLED ? (int)result
                                                 : RESULT_FAILURE;
    if (build->builder_id < 0 || build->number < 0 || build->started <= 0 ||
        !cJSON_IsBool(complete) || (has_ended && (result < 0 || build->ended <= 0)))
        return NULL;

    /* A nightly build has no revision. got_revision is that of whichever repository was checked
     * out last, but another's is among no changes, and so places no build. */
    build->revision = api_property(json, "revision");
    if (!build->revision)
        build->revision = api_property(json, "got_revision");
    build->worker = api_property(json, "workername");

    /* LLVM names a scheduler "BRANCH:PROJECTS". */
    g_autofree char *scheduler = api_property(json, "scheduler");
    g_autofree char *prefix = g_strconcat(project->branch, ":", NULL);
    if (scheduler && g_str_has_prefix(scheduler, prefix))
        build->projects = g_strdup(scheduler + strlen(prefix));

    g_autofree char *branch = api_property(json, "branch");
    g_autofree char *repository = api_property(json, "repository");
    gboolean is_own = project_is_own_url(project, repository);
    gboolean is_void = text_matches("*force*", scheduler) ||
                       (is_own && !project_is_own_branch(project, branch)) ||
                       build->result == RESULT_SKIPPED || build->result >= RESULT_RETRY;
    build->kind = is_void ? BUILD_VOID : is_own ? BUILD_OF_BRANCH : BUILD_OF_OTHER_REPOSITORY;
    return g_steal_pointer(&build);
}
