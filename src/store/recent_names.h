/* The names in recent mail that a filter can match, to suggest them and to find a misspelling. */
#pragma once

#include "model/filter.h"
#include "store/store.h"

/* Returns the names (char *) from `since` on, each once and sorted. The list is empty for PRs,
 * kinds and verdicts. It holds no mail address, so it may be shown to anyone. */
GPtrArray *recent_names(Store *store, FilterKey key, gint64 since);

/* Whether someone has committed with this address from `since` on. */
gboolean recent_names_has_address(Store *store, const char *address, gint64 since);
