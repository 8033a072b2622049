/* Downloads only the parts of each mail that the sink asks for, and gives them to it in order. */
#pragma once

#include "source/imap/session.h"
#include "source/sink.h"

typedef struct {
    ImapSession *session;
    const SourceSink *sink;
    gint64 since;
    const char *name;      /* of the source */
    guint32 last_uid_read; /* the highest UID that the sink has got or has skipped */
} ImapReader;

/* `uids` must ascend. Fails as the sink or imap_query_fetch does. */
gboolean imap_download(ImapReader *reader, const guint32 *uids, guint count, GError **error);
