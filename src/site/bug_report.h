/* The Markdown on a failure's page, for pasting into an issue. */
#pragma once

#include "site/parts.h"

/* Sets "latest" to the newest of `entries`. */
void bug_report_put_builds(cJSON *model, const Site *site, const GPtrArray *entries);

/* A PageCompleter that sets "bug_report" from the rest of the page's model. */
gboolean bug_report_add(Site *site, cJSON *model, gconstpointer unused, GError **error);
