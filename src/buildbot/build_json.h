/* Reads a build from Buildbot's JSON, and decides whether it says anything about the branch. */
#pragma once

#include "buildbot/api.h"
#include "model/build.h"

/* Append this to a request for builds. */
#define BUILD_JSON_PROPERTIES                                                                      \
    "&property=revision&property=got_revision&property=scheduler&property=branch"                  \
    "&property=repository&property=workername"

/* NULL if `json` is no build. Its id is -1 if that is missing. */
Build *build_json_read(const cJSON *json, const Project *project);
