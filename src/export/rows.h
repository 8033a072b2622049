/* Writes each report as a row or a mail, for other programs. docs/archive.md lists the columns. */
#pragma once

#include "model/filter.h"
#include "model/window.h"
#include "store/context.h"

#include <stdio.h>

typedef enum { EXPORT_MBOX, EXPORT_JSONL, EXPORT_CSV, EXPORT_SITE } ExportFormat;

/* For any format but the site. `filter` may be NULL. It stops early when `out` has failed, and
 * leaves it to the caller to say so. */
gboolean rows_write(const Context *context, ExportFormat format, const Window *window,
                    const Filter *filter, FILE *out, GError **error);
