/* A page for each failure that came more than once, with its history for a bug report. */
#pragma once

#include "site/parts.h"

/* Adds the paths of these pages to a set. `entries` holds const Entry *. */
void failure_pages_list(const GPtrArray *entries, GHashTable *paths);

/* Also writes a redirect for each id that newer rules have changed. */
gboolean failure_pages_write(Site *site, GError **error);
