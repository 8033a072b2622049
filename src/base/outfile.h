/* An output file that appears whole or not at all. */
#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct Outfile Outfile;

/* "-" is standard output. A device or pipe is written in place. Fails with ERROR_IO. */
Outfile *outfile_open(const char *path, GError **error);

/* Write errors on this stream are reported by outfile_commit. */
FILE *outfile_stream(Outfile *file);

gboolean outfile_commit(Outfile *file, GError **error);

/* Discards what was not committed. */
void outfile_free(Outfile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outfile, outfile_free)

/* Opens, writes and commits. */
gboolean outfile_write(const char *path, const char *text, GError **error);
