/* Reads all configured sources of list mail. */
#pragma once

#include "store/context.h"

/* A source that fails or is stale does not stop the next one. */
gboolean fetch_sources(const Context *context, GError **error);

/* Fails with ERROR_TEMPORARY if the source has brought no report for longer than its stale_after.
 */
gboolean fetch_check_fresh(const Context *context, const SourceConfig *source, GError **error);
