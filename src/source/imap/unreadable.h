/* The mails that an IMAP server cannot give us. They are listed in the cursor and tried again. */
#pragma once

#include "source/cursor.h"
#include "source/imap/download.h"

/* Reads one mail. If the server refuses it but gives others, names it and puts it at the end of the
 * list. If it gives no other either, fails with ERROR_TEMPORARY. */
gboolean imap_unreadable_try(ImapReader *reader, Cursor *cursor, guint32 uid, GError **error);

/* Tries the listed mails again, until a few have failed. */
gboolean imap_unreadable_retry(ImapReader *reader, Cursor *cursor, GError **error);

gsize imap_unreadable_count(const Cursor *cursor);
void imap_unreadable_forget(Cursor *cursor);
