/* The Markdown on a failure's page that can be pasted into an issue. */
#pragma once

#include "site/parts.h"

/* Sets "bug_report" from the rest of the model and from `rows` (SiteRow *, newest first). */
gboolean bug_report_put(cJSON *model, const Site *site, const char *heading, const GPtrArray *rows,
                        GError **error);
