/* A Maildir, or any folder of files, as a source. */
#pragma once

#include "source/cursor.h"

gboolean folder_read(const SourceRequest *request, GError **error);
char *folder_check(const SourceConfig *source, GError **error);

/* Returns NULL if the cursor is not a folder's. */
char *folder_describe(const Cursor *cursor);
