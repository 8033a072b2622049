/* Reads a build from Buildbot's JSON, and decides whether it says anything about the branch. */
#pragma once

#include "buildbot/api.h"

/* Append this to a request for builds. got_revision is not among them, because it is that of
 * whichever repository was checked out last. */
#define BUILD_JSON_PROPERTIES                                                                      \
    "&property=revision&property=scheduler&property=branch&property=workername"

/* NULL if `json` is no build. The id and the start are -1 if they are missing. */
Build *build_json_read(const cJSON *json, const char *branch);

/* Sets is_void of a build that passed with warnings, if it stopped after checking out the source.
 * That takes a request. Fails like api_list. */
gboolean build_json_check_warnings(Api *api, Build *build, GError **error);
