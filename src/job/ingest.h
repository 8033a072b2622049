/* Reads sources of list mail into the store. What was read before a failure is kept. */
#pragma once

#include "store/context.h"

/* Reads each configured source from its cursor. One that fails or is stale does not stop the next.
 */
gboolean ingest_sources(const Context *context, GError **error);

/* The same, but skips a web archive that was asked in the last 15 minutes. If it failed then, that
 * failure still stands. */
gboolean ingest_due_sources(const Context *context, GError **error);

/* Fails with ERROR_TEMPORARY if the source has brought no report for longer than its stale_after.
 */
gboolean ingest_check_fresh(const Context *context, const SourceConfig *source, GError **error);

/* Reads a path, "-" or a pipermail URL, leaving out reports before `since` (0: none). A URL
 * resumes where it was left. */
gboolean ingest_named(const Context *context, const char *location, gint64 since, GError **error);
