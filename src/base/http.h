/* HTTP GET through libcurl: one request at a time, on a connection that is kept. */
#pragma once

#include <glib.h>

typedef struct Http Http;

/* Takes a piece of the body of a 2xx answer. Returning FALSE ends the transfer, without error. */
typedef gboolean (*HttpReceiver)(const char *bytes, gsize length, gpointer data);

typedef struct {
    const char *url;            /* http or https; redirects are followed within its host only */
    const char *const *headers; /* "Name: value" lines; NULL-terminated, or NULL */
    gint64 stall_timeout;       /* seconds without progress */
    gint64 total_timeout;       /* seconds for the whole request; 0 for no limit */
    HttpReceiver receiver;      /* NULL: collect the body, up to LIMIT_HTTP_ANSWER_BYTES */
    gpointer data;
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
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Http, http_free)

/* TRUE for any complete answer, whatever its status. Fails with ERROR_DENIED over a certificate,
 * ERROR_DATA past the size limit, ERROR_REFUSED for a redirect elsewhere, else ERROR_TEMPORARY;
 * the message starts with the URL. Overwrites `answer`, which must be cleared even on failure. */
gboolean http_get(Http *http, const HttpRequest *request, HttpAnswer *answer, GError **error);

/* The seconds that the answer asks us to wait; -1 if it does not say. */
gint64 http_retry_after(const HttpAnswer *answer);

/* `url` for messages: without its user and password. */
char *http_shown_url(const char *url);
