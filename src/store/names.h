/* The names that a filter can match: of people, builders, workers, files, projects and PRs. They
 * come from all stored mail, whether or not a build failed. `key` must be one of those six. */
#pragma once

#include "model/filter.h"
#include "store/store.h"

/* Whether a filter's value matches any name. The search starts with the newest mail and ends at the
 * first match. */
gboolean names_match(Store *store, FilterKey key, const char *value);

/* Returns the name that `value` most likely misspells, or NULL. Reads every row. */
char *names_closest(Store *store, FilterKey key, const char *value);
