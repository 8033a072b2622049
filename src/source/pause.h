/* A wait that a server has asked for. It is kept in the cursor, so it holds across runs. */
#pragma once

#include "source/cursor.h"

/* Records and saves a wait of `seconds`, or of a day if that is less. */
void pause_begin(Cursor *cursor, gint64 now, gint64 seconds);

/* Fails with ERROR_TEMPORARY until the wait is over. */
gboolean pause_check(Cursor *cursor, gint64 now, GError **error);
