/* Which id each builder has today. Ids get reused, so this is never kept from run to run. */
#pragma once

#include "buildbot/api.h"

/* Maps names to ids, as gint64 *. Fails like api_list. */
GHashTable *builders_fetch(Api *api, GError **error);

/* The id of `builder`; -1 unless that is the builder which `build_url` leads to. */
gint64 builders_id(GHashTable *builders_by_name, const char *builder, const char *build_url);
