/* A list's pipermail archive, or one file of it, as a source. */
#pragma once

#include "source/cursor.h"

gboolean pipermail_read(const SourceRequest *request, GError **error);
char *pipermail_check(const SourceConfig *source, GError **error);

/* Returns NULL if the cursor is not an archive's. */
char *pipermail_describe(const Cursor *cursor);
