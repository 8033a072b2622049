/* A page and a feed for each builder, and the table of them all. */
#pragma once

#include "site/parts.h"

/* A watched builder has a page even without a report, so no report marks it as stale. */
void builder_pages_mark_watched(Site *site);

gboolean builder_pages_write(Site *site, const char *name, GError **error);
gboolean builder_pages_write_list(Site *site, GError **error);
