/* A verified, logged-in connection with one folder open for reading only. */
#pragma once

#include "config/config.h"
#include "source/imap/url.h"

#include <libetpan/libetpan.h>

typedef struct {
    const Account *account;
    ImapUrl url;
    char *secret;
    mailimap *imap;
    gboolean usable; /* no command has failed, so LOGOUT can be sent */

    /* The folder's state, as the server last reported it. */
    guint32 validity;
    guint32 next_uid; /* 0 if it gave none */
    guint32 count;
} ImapSession;

/* Borrows `account`. */
ImapSession *imap_session_open(const Account *account, GError **error);
void imap_session_free(ImapSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ImapSession, imap_session_free)

/* Reconnects. Fails with ERROR_TEMPORARY if the folder's UIDVALIDITY has changed. */
gboolean imap_session_reopen(ImapSession *session, GError **error);

/* Sets the error for libetpan's result `code`, and returns FALSE. `doing` starts the message. The
 * error's code is `refusal` if the server refused, and ERROR_TEMPORARY otherwise. */
gboolean imap_session_fail(ImapSession *session, int code, const char *doing, int refusal,
                           GError **error);
