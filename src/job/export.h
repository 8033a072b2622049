/* Exports the store, for the `export` command and for the site that `run` keeps current. */
#pragma once

#include "export/rows.h"

typedef struct {
    ExportFormat format;
    const char *path; /* a folder for a site; otherwise a file, or "-" */
    Window window;
    const Filter *filter; /* may be NULL */
    gboolean digests;     /* in an mbox: the daily digests instead of the reports */
} ExportRequest;

gboolean export_write(const Context *context, const ExportRequest *request, GError **error);

/* The step of `run`. Its cost depends on the news, and not on the size of the store. */
gboolean export_site_if_configured(const Context *context, GError **error);
