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
    gsize header_bytes; /* if 0, header and body come together in `body` */
    gsize body_bytes;
} ImapExtent;

/* What was fetched of one mail. The strings are borrowed, and are not NUL-terminated. */
typedef struct {
    guint32 uid;
    gint64 arrival;
    const char *header;
    gsize header_length;
    const char *body;
    gsize body_length;
} ImapPart;

/* `index` is the position of the part's UID in the request. A failure ends the fetch. */
typedef gboolean (*ImapPartHandler)(const ImapPart *piece, guint index, gpointer data,
                                    GError **error);

/* Calls `handler` once for each of the ascending `uids`. Fails with ERROR_REFUSED if the server
 * refuses or omits one of them, and with ERROR_TEMPORARY if the connection fails. */
gboolean imap_query_fetch(ImapSession *session, const guint32 *uids, guint count, ImapExtent extent,
                          ImapPartHandler handler, gpointer data, GError **error);

int imap_query_compare_uids(gconstpointer a, gconstpointer b);
