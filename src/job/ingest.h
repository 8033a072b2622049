/* Reads one source into the store. */
#pragma once

#include "store/context.h"

/* Reads a configured source from its cursor, and records how that went. What was read before a
 * failure is kept. */
gboolean ingest_source(const Context *context, const SourceConfig *source, GError **error);

/* Reads a path, "-" or a pipermail URL, leaving out reports before `since` (0: none). A URL
 * resumes where it was left. */
gboolean ingest_named(const Context *context, const char *location, gint64 since, GError **error);
