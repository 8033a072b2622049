/* Failed builds a day, stacked by verdict. */
#pragma once

#include "site/parts.h"

/* Sets "chart" for the two months up to the last entry's, unless there are no entries. */
void chart_put(cJSON *model, const GPtrArray *entries);
