/* The search page and its index, which is a script for each month so that it works from disk. */
#pragma once

#include "site/parts.h"

/* `month` is "2026-03". */
gboolean search_write_month(Site *site, const char *month, GError **error);

/* With the names of the builders and authors. */
gboolean search_write_page(Site *site, GError **error);
