/* Logs in to an IMAP server in a way that it offers, and opens the folder for reading only. */
#pragma once

#include "source/imap/session.h"

/* Connects, logs in and opens the folder. It reads the secret again if that has expired. When it is
 * called again, it fails with ERROR_TEMPORARY if the folder's UIDVALIDITY has changed. */
gboolean imap_login(ImapSession *session, GError **error);

/* Fails with the `fault` of a fetch, unless one mail may have caused it. Then it makes the session
 * ready again, and has it notice what was expunged. It logs in again only if it must, and only a
 * few times in one run. */
gboolean imap_login_recover(ImapSession *session, const GError *fault, GError **error);
