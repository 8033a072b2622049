/* UID SEARCH and UID FETCH, in our terms. */
#pragma once

#include "source/imap/session.h"

/* Appends to `uids` (guint32), in order, the UIDs from `first` to `last` of the mail that may have
 * arrived since `since` (0: all). */
gboolean imap_query_search(ImapSession *session, guint32 first, guint32 last, gint64 since,
                           GArray *uids, GError **error);

/* What to fetch of each mail. */
typedef struct {
    gboolean triage;    /* TRIAGE_HEADERS only, and no time of arrival */
    gsize header_bytes; /* 0: header and body as one piece, in `body` */
    gsize body_bytes;
} ImapExtent;

/* All borrowed, and not NUL-terminated. */
typedef struct {
    guint32 uid;
    gint64 arrival;
    const char *header;
    gsize header_length;
    const char *body;
    gsize body_length;
} ImapPiece;

/* `index` is that of the piece's UID in the request. Failing ends the fetch. */
typedef gboolean (*ImapTaker)(const ImapPiece *piece, guint index, gpointer data, GError **error);

/* Calls `take` once for each of the ascending `uids`. Fails with ERROR_REFUSED if the server will
 * not or does not give one of them, and with ERROR_TEMPORARY if the connection fails. */
gboolean imap_query_fetch(ImapSession *session, const guint32 *uids, guint count, ImapExtent extent,
                          ImapTaker take, gpointer data, GError **error);

int imap_query_compare_uids(gconstpointer a, gconstpointer b);
