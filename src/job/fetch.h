/* The configured sources of list mail, taken together. */
#pragma once

#include "store/context.h"

/* Reads each of them; one that fails or has gone stale does not stop the next. */
gboolean fetch_sources(const Context *context, GError **error);

/* Whether a source has brought no report for longer than its stale_after. Fails with
 * ERROR_TEMPORARY if so. */
gboolean fetch_check_fresh(const Context *context, const SourceConfig *source, GError **error);

/* Adds a sentence to `warnings` for each source that is stale or failed at its last try. Returns
 * whether any failed. */
gboolean fetch_list_gaps(const Context *context, GPtrArray *warnings);
