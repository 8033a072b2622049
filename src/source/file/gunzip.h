/* GZlibDecompressor for whole gzip files: it reads joined members, and limits the expansion. */
#pragma once

#include <gio/gio.h>

#define GZIP_MAGIC "\x1f\x8b"

/* For gzip inside gzip, `outer` is the converter that feeds this one and outlives its use; else it
 * is NULL. Converting fails with ERROR_DATA past LIMIT_GZIP_RATIO times the size of the file. */
GConverter *gunzip_new(GConverter *outer);
