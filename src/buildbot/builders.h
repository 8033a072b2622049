/* Looks up the builders' current ids. Buildbot reuses ids, so they are fetched anew in each run. */
#pragma once

#include "buildbot/api.h"

/* Maps names to ids, as gint64 *. Fails like api_list. */
GHashTable *builders_fetch(Api *api, GError **error);

/* Returns the id of `builder`, or -1 if `build_url` now leads to another builder. */
gint64 builders_id(GHashTable *builders_by_name, const char *builder, const char *build_url);
