/* The folder of a site. Only the files of its manifest are replaced or removed. */
#pragma once

#include <glib.h>

#define SITE_FRONT_PAGE "index.html"

typedef struct OutputDir OutputDir;

/* Makes the folder and locks it. Fails with ERROR_IO, or ERROR_TEMPORARY if it is locked. */
OutputDir *output_dir_open(const char *folder, GError **error);
void output_dir_free(OutputDir *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OutputDir, output_dir_free)

/* Whether the file is ours, and is there. */
gboolean output_dir_has(const OutputDir *output, const char *path);

/* Replaces the file atomically, unless it already holds `text`. With NULL, removes it. */
gboolean output_dir_put(OutputDir *output, const char *path, const char *text, GError **error);

/* If the site `is_rewritten`, removes the files that were not put. */
gboolean output_dir_finish(OutputDir *output, gboolean is_rewritten, GError **error);

/* The stamp is a line that says what the files were written from; NULL stands for none. Setting it
 * waits until the files are on the disk, because later runs trust it and skip those pages. */
char *output_dir_stamp(const OutputDir *output);
gboolean output_dir_set_stamp(OutputDir *output, const char *stamp, GError **error);
