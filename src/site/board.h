/* Some reports laid out as a digest would, but with links that stay within the site. */
#pragma once

#include "site/parts.h"

/* Sets "sections" for a day: every failure, most urgent first. */
void board_put_day(cJSON *model, const Site *site, const GPtrArray *entries, const Window *day);

/* Sets "sections" to what is unresolved or still red among them, and "headline". */
void board_put_open(cJSON *model, const Site *site, const GPtrArray *entries);
