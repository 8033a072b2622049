/* The folder that a site is written into. A manifest in it lists the files that are ours, so that
 * no other file is ever replaced or removed. */
#pragma once

#include "store/store.h"

#define SITE_FRONT_PAGE "index.html"

typedef struct OutputDir OutputDir;

/* Makes the folder and locks it. Fails with ERROR_IO, or ERROR_TEMPORARY if it is locked. */
OutputDir *output_dir_open(const char *folder, GError **error);
void output_dir_free(OutputDir *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OutputDir, output_dir_free)

/* Whether the last writer finished with this stamp, and its front page is still there. */
gboolean output_dir_has_stamp(const OutputDir *output, const char *stamp);

/* Borrows the index that lists the files. If it `is_new`, the manifest's files enter it without an
 * owner. */
gboolean output_dir_use_index(OutputDir *output, Store *index, gboolean is_new, GError **error);

/* If the file was written with this fingerprint and is still there, keeps it and returns TRUE. */
gboolean output_dir_keep(OutputDir *output, const char *owner, const char *path,
                         const char *fingerprint);

/* Replaces the file atomically, unless it already holds `text`. `fingerprint` is a hash of
 * everything that the text was made from, or NULL. */
gboolean output_dir_put(OutputDir *output, const char *owner, const char *path, const char *text,
                        const char *fingerprint, GError **error);

/* Removes the files that have no owner, and records `stamp`, which may be NULL. */
gboolean output_dir_finish(OutputDir *output, const char *stamp, GError **error);
