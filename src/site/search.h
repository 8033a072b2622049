/* The search page and its index. The index is made of scripts, so that it works from disk: one for
 * each day, one for each month that lists its days, and one for what may change at any time. */
#pragma once

#include "site/page.h"

/* Writes the files that the revisions above `after` concern, or with 0 all of them. Call it in
 * every run, because breakages go stale by the clock. */
gboolean search_write(Site *site, gint64 after, GError **error);
