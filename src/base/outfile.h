/* An output file that appears whole or not at all. */
#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct Outfile Outfile;

/* "-" is standard output. A device or pipe is written in place. Fails with ERROR_IO. */
Outfile *outfile_open(const char *path, GError **error);

/* Opens a temporary file with this `mode` that will replace whatever is at `path`. It is named
 * `temporary`, or with NULL gets a unique name beside `path`. Fails with ERROR_IO. */
Outfile *outfile_replace(const char *path, const char *temporary, int mode, GError **error);

/* The temporary file, for a library that writes by name. The result is borrowed. */
const char *outfile_temporary_path(const Outfile *file);

/* Write errors on this stream are reported by outfile_commit. */
FILE *outfile_stream(Outfile *file);

/* Puts the file into place. With `sync`, its content reaches the disk first. */
gboolean outfile_commit(Outfile *file, gboolean sync, GError **error);

/* Discards what was not committed. */
void outfile_free(Outfile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outfile, outfile_free)

/* Opens, writes and commits. */
gboolean outfile_write(const char *path, const char *text, GError **error);
