/* The bar chart of failed builds a day. */
#pragma once

#include "site/parts.h"

#define CHART_DAYS 60

/* Sets "chart" for the last days of `entries`, unless there are none. A bar leads to its day. With
 * a `page` that lists these entries as rows, it leads to that day among them instead, or to that
 * day among the results of `query` if the rows end before. */
void chart_put(cJSON *model, const GPtrArray *entries, const char *page, const char *query);
