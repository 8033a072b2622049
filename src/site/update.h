/* Judges segments of reports, and writes the pages that their results change. */
#pragma once

#include "site/page.h"

/* The names (char *) of the segments that hold the reports of the site's window. */
GPtrArray *update_all_segments(const Site *site);

/* Whether update_pages will make more than the front page. */
gboolean update_has_work(const Site *site, const GPtrArray *segments);

gboolean update_pages(Site *site, const GPtrArray *segments, GError **error);
