/* A page for each failure that came more than once, with its history for a bug report. */
#pragma once

#include "site/parts.h"

/* The ids that get a page, as a set. `entries` holds const Entry *. */
GHashTable *failure_pages_choose(const GPtrArray *entries);

/* Also writes a redirect for each id that newer rules have changed. */
gboolean failure_pages_write(Site *site, GError **error);
