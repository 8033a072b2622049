/* An HTTP client for a web archive. It asks only for what has changed, and obeys Retry-After. */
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
    gint64 clock_offset;    /* the run's time minus the monotonic clock, in seconds */
    gboolean is_configured; /* the archive is a source, and not named for one import */
    gboolean needs_mail;    /* an empty file is an error */
    int tries;              /* how many requests have failed since the last success */
    gint64 retry_after;     /* seconds that the last answer asked for; -1 if it did not */
} ArchiveClient;

ArchiveClient archive_client_new(const Account *account, Cursor *cursor, gint64 now);
void archive_client_clear(ArchiveClient *client);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ArchiveClient, archive_client_clear)

/* Returns the `now` that the client was made with, plus the time that has passed since. */
gint64 archive_client_now(const ArchiveClient *client);

/* Requests a file from byte `from` on. The request is conditional if the cursor's `group` remembers
 * this URL. Succeeds with one of the statuses above. Fails as http_get does or, depending on the
 * status, with ERROR_NO_INPUT, ERROR_DENIED, ERROR_REFUSED or ERROR_TEMPORARY. */
gboolean archive_client_get(ArchiveClient *client, HttpRequest request, const char *group,
                            guint64 from, HttpAnswer *answer, GError **error);

/* Returns TRUE if the file changed so recently that its writer may not have finished. */
gboolean archive_client_is_recent(const HttpAnswer *answer);

/* Records in `group` that all of `answer` has been read. If `answer` is NULL, clears that
 * record. */
void archive_client_remember(ArchiveClient *client, const char *group, const char *url,
                             const HttpAnswer *answer);

/* If the request should be retried, waits, clears *failure and returns TRUE. If the server asks for
 * too long a wait, records it in the cursor, and archive_client_get fails until it is over. */
gboolean archive_client_retry(ArchiveClient *client, GError **failure);
