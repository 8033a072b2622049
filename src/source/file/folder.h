/* A Maildir, or any folder of files, as a source. */
#pragma once

#include "source/cursor.h"

gboolean folder_read(const SourceConfig *source, Cursor *cursor, gint64 since, GError **error);
char *folder_check(const SourceConfig *source, GError **error);

/* NULL if the cursor is not a folder's. */
char *folder_describe(const Cursor *cursor);
