/* Downloads only the parts of each mail that the sink asks for, and gives them to it in order. */
#pragma once

#include "source/imap/session.h"
#include "source/sink.h"

#define IMAP_BATCH_MAILS 500

typedef struct {
    ImapSession *session;
    const SourceSink *sink;
    gint64 since;
    const char *name; /* of the source */

    /* Results. */
    guint32 last_uid_read; /* the highest UID that the sink has got or has skipped */
} ImapReader;

/* Reads at most IMAP_BATCH_MAILS mails. `uids` must ascend. Fails as the sink or imap_query_fetch
 * does. */
gboolean imap_batch_read(ImapReader *reader, const guint32 *uids, guint count, GError **error);

/* Takes the `fault` of a fetch. If one mail may have caused it, makes the session ready for the
 * next fetch. Otherwise fails with it. */
gboolean imap_batch_recover(ImapSession *session, GError *fault, GError **error);
