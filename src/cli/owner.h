/* Keeps root from making files that the service cannot write. */
#pragma once

#include <glib.h>
#include <sys/types.h>

/* The owner of `path` or, while that does not exist, of the nearest folder above it. */
uid_t owner_of(const char *path);

/* If this is root, becomes the store's owner for the rest of the process. Fails with ERROR_IO. */
gboolean owner_become(const char *store_path, GError **error);
