/* A page for each PR, which is where every report lives with its full excerpt. Builds with no PR
 * get a page for each month. */
#pragma once

#include "site/parts.h"

/* Writes the pages of the PRs whose first report is in `week`. */
gboolean pull_pages_write(Site *site, const Segment *segment, const Window *week, GError **error);

/* `segment` holds the reports of `month` that name no PR. */
gboolean pull_pages_write_month(Site *site, const Segment *segment, const Window *month,
                                GError **error);

gboolean pull_pages_write_list(Site *site, GError **error);
