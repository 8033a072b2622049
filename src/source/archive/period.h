/* The periods of a pipermail archive, as its index page and its file names give them. */
#pragma once

#include <glib.h>

typedef struct {
    char *name;       /* "Week-of-Mon-20260302", "2026-March", "2026q1", "2026" or "20260302" */
    gboolean gzipped; /* the index links NAME.txt.gz, not NAME.txt */
    gint64 start;     /* as if the server's zone were UTC */
    gint64 end;
} ArchivePeriod;

/* NULL unless `file` is a period's name with .txt or .txt.gz. */
ArchivePeriod *period_from_file(const char *file);
void period_free(ArchivePeriod *period);

/* The periods' files that `html` links directly below `base`, which ends in a slash. Oldest
 * first, as ArchivePeriod *. */
GPtrArray *period_list(const char *html, const char *base);
