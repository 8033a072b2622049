/* The IMAP commands UID SEARCH and UID FETCH. */
#pragma once

#include "source/imap/session.h"

/* Finds the mails from UID `first` to `last` that may have arrived after `since`, or all of them if
 * that is 0. Appends their UIDs to `uids` (guint32) in order. */
gboolean imap_query_search(ImapSession *session, guint32 first, guint32 last, gint64 since,
                           GArray *uids, GError **error);

/* What to fetch of each mail. */
typedef struct {
    gboolean triage;    /* TRIAGE_HEADERS only, and no time of arrival */
    gsize header_bytes; /* if 0, header and body come together, and count as the body */
    gsize body_from;
    gsize body_to;
} ImapExtent;

/* What was fetched of one mail. */
typedef struct {
    GString *bytes;      /* the header and then the body, as far as they were fetched */
    gsize header_length; /* 0 if they came together */
    gint64 arrival;
} ImapPart;

/* `part` may be NULL. */
void imap_query_free_part(ImapPart *part);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ImapPart, imap_query_free_part)

/* Returns an ImapPart * for each of the ascending `uids`. Fails with ERROR_REFUSED if the server
 * refuses or omits one of them, and with ERROR_TEMPORARY if the connection fails. */
GPtrArray *imap_query_fetch(ImapSession *session, const guint32 *uids, guint count,
                            ImapExtent extent, GError **error);
