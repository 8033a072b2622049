/* An IMAP folder as a source. */
#pragma once

#include "source/cursor.h"

gboolean imap_read(const SourceRequest *request, GError **error);
char *imap_check(const SourceConfig *source, GError **error);

/* Returns NULL if the cursor is not an IMAP folder's. */
char *imap_describe(const Cursor *cursor);
