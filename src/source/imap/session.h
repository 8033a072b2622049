/* A verified connection to an IMAP server, and what its failures mean. login.h opens it. */
#pragma once

#include "config/config.h"
#include "source/imap/imap_refusal.h"
#include "source/imap/imap_url.h"

#include <libetpan/libetpan.h>

typedef enum {
    SESSION_CLOSED,  /* never opened, or the answers can no longer be followed */
    SESSION_REFUSED, /* the last command was refused, but the next may work */
    SESSION_READY,
} SessionState;

typedef struct {
    const Account *account;
    ImapUrl url;
    char *secret;
    char *encoded_secret; /* as AUTHENTICATE PLAIN sent it; NULL if it did not */
    mailimap *imap;
    SessionState state;
    int logins;
    ImapRefusal refusal; /* of the command that failed last */

    /* The folder's state, as the server last reported it. */
    guint32 validity;
    guint32 next_uid; /* 0 if it gave none */
    guint32 count;
} ImapSession;

/* Checks the account, which it borrows, and does not connect. */
ImapSession *imap_session_new(const Account *account, GError **error);
void imap_session_free(ImapSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ImapSession, imap_session_free)

/* Closes any earlier connection, connects and starts TLS. */
gboolean imap_session_connect(ImapSession *session, GError **error);

/* Sets the error for libetpan's result `code`, and returns FALSE. `doing` starts the message. The
 * error's code is `refusal` if the server refused this one command, and ERROR_TEMPORARY if it would
 * refuse any. */
gboolean imap_session_fail(ImapSession *session, int code, const char *doing, int refusal,
                           GError **error);
