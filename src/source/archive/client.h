/* Asking a web archive politely: only for what has changed, and not again too soon. */
#pragma once

#include "base/http.h"
#include "source/cursor.h"

enum {
    STATUS_OK = 200,
    STATUS_PARTIAL = 206,
    STATUS_UNCHANGED = 304,
    STATUS_BAD_RANGE = 416,
};

typedef struct {
    Http *http;
    Cursor *cursor;
    gint64 timeout;
    gboolean needs_mail;  /* an empty file is an error */
    int tries;            /* that have failed since the last success */
    gint64 retry_after;   /* seconds that the last answer asked for; -1 if it did not */
    gboolean sink_failed; /* the last error was not the server's */
} ArchiveClient;

ArchiveClient archive_client_new(const Account *account, Cursor *cursor);
void archive_client_clear(ArchiveClient *client);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ArchiveClient, archive_client_clear)

/* One request, conditional if the cursor's `group` remembers this URL, and from byte `from` on.
 * Succeeds with one of the statuses above. Fails as http_get does, or with ERROR_NO_INPUT,
 * ERROR_DENIED, ERROR_REFUSED or ERROR_TEMPORARY by the status. */
gboolean archive_client_get(ArchiveClient *client, HttpRequest request, const char *group,
                            guint64 from, HttpAnswer *answer, GError **error);

/* Whether the file changed so shortly before the answer that its writer may not have finished. */
gboolean archive_client_is_fresh(const HttpAnswer *answer);

/* Remembers in `group` that all of this answer has been read. NULL forgets any earlier one. */
void archive_client_remember(ArchiveClient *client, const char *group, const char *url,
                             const HttpAnswer *answer);

/* Whether to try again after *failure. If so, waits and clears it. A wait that is too long is
 * left in the cursor, and makes archive_client_get fail until it is over. */
gboolean archive_client_retry(ArchiveClient *client, GError **failure);
