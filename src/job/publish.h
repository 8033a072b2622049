/* Writes the store out: on request, and as the site that `run` keeps current. */
#pragma once

#include "job/job.h"
#include "model/window.h"

typedef enum { PUBLISH_MBOX, PUBLISH_JSONL, PUBLISH_CSV, PUBLISH_SITE } PublishFormat;

/* Indexed by PublishFormat; NULL-terminated. */
extern const char *const publish_format_names[];

typedef struct {
    PublishFormat format;
    const char *path; /* a folder for a site; otherwise a file, or "-" */
    Window window;
    const Filter *filter; /* may be NULL */
    gboolean digests;     /* in an mbox: the daily digests instead of the reports */
} Publication;

gboolean publish_export(const Job *job, const Publication *publication, GError **error);

/* The step of `run`. With nothing new, it reads one row of the store and one line of the site. */
gboolean publish_if_configured(const Job *job, GError **error);
