/* The list of the files in the site's folder that are ours. No other file is ever replaced or
 * removed. A file is listed before it is written, so that a crash leaves none unknown. */
#pragma once

#include <glib.h>

typedef struct Manifest Manifest;

/* Fails with ERROR_IO, like the other functions. */
Manifest *manifest_open(const char *folder, GError **error);
void manifest_free(Manifest *manifest);

gboolean manifest_has(const Manifest *manifest, const char *path);

/* Lists the file, and notes that it is wanted. */
gboolean manifest_add(Manifest *manifest, const char *path, GError **error);
void manifest_remove(Manifest *manifest, const char *path);

/* The listed files (borrowed char *) that were not added since the manifest was opened. */
GPtrArray *manifest_unwanted(Manifest *manifest);

/* Writes the list anew, if files were removed or many were added. */
gboolean manifest_finish(Manifest *manifest, GError **error);
