/* The pages that lead to the PRs: days, builders, the tables of all of them, and the front page. */
#pragma once

#include "site/parts.h"

gboolean overview_pages_write_days(Site *site, GError **error);

/* With their feeds. */
gboolean overview_pages_write_builders(Site *site, GError **error);

/* With the table of recurring failures, and the feed of the whole. */
gboolean overview_pages_write_front(Site *site, GError **error);
