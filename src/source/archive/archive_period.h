/* The periods of a pipermail archive, as its index page and its file names give them. */
#pragma once

#include <glib.h>

typedef struct {
    char *name;       /* "Week-of-Mon-20260302", "2026-March", "2026q1", "2026" or "20260302" */
    gboolean gzipped; /* the index links NAME.txt.gz, not NAME.txt */
    gint64 start;     /* as if the server's zone were UTC */
    gint64 end;
} ArchivePeriod;

/* Returns the periods whose files are among `links`, as ArchivePeriod *, oldest first. Only
 * files directly in the folder `base` count. `base` ends in a slash. */
GPtrArray *archive_period_list(GStrv links, const char *base);
