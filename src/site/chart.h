/* The bar chart of failed builds a day. */
#pragma once

#include "site/parts.h"

#define CHART_DAYS 60

/* Sets "chart" for the scope's last days, unless it is empty. A bar leads to its day. With a `page`
 * whose model has its rows already, it leads to that day among them instead, or to that day among
 * the results of `query` if the rows end before. */
void chart_put(cJSON *model, Site *site, RowScope scope, const char *page, const char *query);
