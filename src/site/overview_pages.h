/* The pages that lead to the PRs: days, builders, the tables of all of them, and the front page. */
#pragma once

#include "site/parts.h"

void overview_pages_write_days(Site *site);

/* With their feeds. */
void overview_pages_write_builders(Site *site);

/* With the table of recurring failures, and the feed of the whole. */
void overview_pages_write_front(Site *site);
