/* Fetches of a batch of mails only what the sink wants, and hands it over in order. */
#pragma once

#include "source/imap/session.h"
#include "source/source.h"

#define IMAP_BATCH_MAILS 250

typedef struct {
    ImapSession *session;
    const SourceSink *sink;
    gint64 since;
    const char *name; /* of the source */

    /* Results. */
    guint32 last_handed;  /* the UID of the mail that the sink took last */
    gboolean sink_failed; /* the error is not the server's */
} ImapReader;

/* Takes at most IMAP_BATCH_MAILS ascending UIDs. Fails as the sink or imap_query_fetch does. */
gboolean imap_batch_read(ImapReader *reader, const guint32 *uids, guint count, GError **error);
