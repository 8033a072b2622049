/* A page for each failure that came more than once, with its history for a bug report. */
#pragma once

#include "site/parts.h"

/* The ids that get a page, as a set. `entries` holds const Entry *. */
GHashTable *failure_pages_choose(const GPtrArray *entries);

/* Also leaves a signpost at each id that better rules have changed. */
void failure_pages_write(Site *site);
