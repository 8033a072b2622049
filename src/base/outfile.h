/* An output file that appears whole or not at all. */
#pragma once

#include <glib.h>
#include <stdio.h>
#include <sys/stat.h>

typedef struct Outfile Outfile;

/* Makes SIGHUP, SIGINT and SIGTERM remove the temporary file that is being written. */
void outfile_clean_up_on_signals(void);

/* Forbids `path`, by any name, as an output from now on. `role` is a literal such as "the store
 * itself". A NULL path is ignored. */
void outfile_protect(const char *path, const char *role);

/* Where a file that is written to `path` ends up, even through links and folders that are missing.
 */
char *outfile_resolve(const char *path);

/* The same if it exists, and otherwise the nearest folder above it that does. */
char *outfile_nearest(const char *path);

/* Whether `path` is `folder` or lies below it, by any name. Neither has to exist. */
gboolean outfile_is_within(const char *path, const char *folder);

/* Gives `fd` the mode, group and owner of `model`, as far as this user may. */
void outfile_copy_access(int fd, const struct stat *model);

/* Takes from the file, if there is one, the permissions that a file like `limit` does not give. */
void outfile_restrict(const char *path, const struct stat *limit);

/* Follows links, and keeps an existing file's mode and owner. With a `model`, a new file gets its
 * owner, and the result is at least as private as it. Fails with ERROR_USAGE for a protected file,
 * and with ERROR_IO for a special file or any other fault. */
Outfile *outfile_open_regular(const char *path, const struct stat *model, GError **error);

/* The same, but "-" is standard output, and a device or pipe is written in place. */
Outfile *outfile_open(const char *path, GError **error);

/* Opens a temporary file with this `mode` that will replace whatever is at `path`. It is named
 * `temporary`, or with NULL gets a unique name beside `path`. Fails with ERROR_IO. */
Outfile *outfile_replace(const char *path, const char *temporary, int mode, GError **error);

/* The temporary file, for a library that writes by name. A signal also removes the journal that the
 * library keeps beside it. The result is borrowed. */
const char *outfile_temporary_path(Outfile *file, const char *journal_suffix);

/* Write errors on this stream are reported by outfile_commit. */
FILE *outfile_stream(Outfile *file);

/* Puts the file into place. With `sync`, its content reaches the disk first. */
gboolean outfile_commit(Outfile *file, gboolean sync, GError **error);

/* Discards what was not committed. */
void outfile_free(Outfile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outfile, outfile_free)

/* Opens, writes and commits. */
gboolean outfile_write(const char *path, const char *text, GError **error);
