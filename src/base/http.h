/* Makes HTTP GET requests through libcurl, one at a time, and reuses the connection. */
#pragma once

#include <glib.h>

typedef struct Http Http;

/* Takes a piece of the body of a 2xx answer. Returning FALSE ends the transfer, without error. */
typedef gboolean (*HttpReceiver)(const char *bytes, gsize length, gpointer data);

typedef struct {
    const char *url;            /* http or https; redirects are followed within its host only */
    const char *const *headers; /* "Name: value" lines; NULL-terminated, or NULL */
    gint64 stall_timeout;       /* seconds without progress; at least 1 */
    gint64 total_timeout;       /* seconds for the whole request; 0 for no limit */
    HttpReceiver receiver;      /* NULL: collect the body, up to LIMIT_HTTP_ANSWER_BYTES */
    gpointer data;
    gsize stop_after;        /* if set, collecting ends without an error once the body is longer */
    const char *path_prefix; /* if set, a redirect is followed only to a path that starts with it */
} HttpRequest;

typedef struct {
    long status;
    GString *body;       /* empty if a receiver took it */
    GHashTable *headers; /* lower-case name to value; filled before the receiver is first called */
} HttpAnswer;

void http_answer_clear(HttpAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HttpAnswer, http_answer_clear)

/* `ca_file` replaces the system's certificate authorities; it may be NULL. */
Http *http_new(const char *ca_file);
void http_free(Http *http);

/* Returns TRUE for any complete answer, whatever its status. Fails with ERROR_DENIED for a bad
 * certificate, ERROR_DATA past the size limit, ERROR_REFUSED for a redirect to another server, and
 * otherwise ERROR_TEMPORARY. The message starts with the URL. The caller must clear `answer` even
 * after a failure. */
gboolean http_get(Http *http, const HttpRequest *request, HttpAnswer *answer, GError **error);

/* The seconds that the answer asks us to wait; -1 if it does not say. */
gint64 http_retry_after(const HttpAnswer *answer);
