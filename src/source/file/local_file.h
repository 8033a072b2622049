/* One file, pipe or standard input as a source. */
#pragma once

#include "source/cursor.h"

#include <stdio.h>
#include <sys/stat.h>

/* Reads what is new in the source's file. */
gboolean local_file_read(const SourceRequest *request, GError **error);

/* Reads the whole file reader->name. If it is `watched`, a mail that is being written is left for
 * the next run. */
gboolean local_file_read_all(FileReader *reader, gboolean watched, GError **error);

char *local_file_check(const SourceConfig *source, GError **error);

/* Returns NULL if the cursor is not a file's. */
char *local_file_describe(const Cursor *cursor);

/* Sets the error that errno stands for, and returns FALSE. */
gboolean local_file_fail(const char *path, GError **error);

/* Opens `path` for reading, where "-" is standard input, and fills in *status. */
FILE *local_file_open(const char *path, struct stat *status, GError **error);

/* Opens a file in TMPDIR that is deleted when it is closed. Returns NULL and sets errno if it
 * cannot. local_file_fail_temporary then sets the error, as it does after a failed write. */
FILE *local_file_open_temporary(void);
gboolean local_file_fail_temporary(GError **error);

/* Returns when the file or its name last changed, in microseconds. No program can set this back. */
gint64 local_file_changed(const struct stat *status);

/* Returns the time to compare with a file's time stamps, in microseconds. It ignores --now, because
 * the kernel stamps files by the real clock: with another one, a file that is still being written
 * would look finished, and a folder's cursor could skip new mail. */
gint64 local_file_clock(void);
