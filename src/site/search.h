/* The search page and its index. The index is made of scripts, so that it works from disk: one for
 * each day, one for each month that lists its days, and one for the rest. */
#pragma once

#include "site/page.h"

/* Each writes or removes the script of the day or month that begins at `start`. */
gboolean search_write_day(Site *site, gint64 start, GError **error);
gboolean search_write_month(Site *site, gint64 start, GError **error);

/* The page, and the script that belongs to no day. */
gboolean search_write_page(Site *site, GError **error);
