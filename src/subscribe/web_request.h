/* Parses a CGI (RFC 3875) request to the subscription pages. It does no I/O. */
#pragma once

#include <glib.h>

typedef enum {
    HTTP_OK = 200,
    HTTP_SEE_OTHER = 303,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_METHOD_NOT_ALLOWED = 405,
    HTTP_CONTENT_TOO_LARGE = 413,
    HTTP_URI_TOO_LONG = 414,
    HTTP_UNSUPPORTED_MEDIA_TYPE = 415,
    HTTP_SERVICE_UNAVAILABLE = 503,
} HttpStatus;

/* The meta-variables of the same names. Any may be NULL. */
typedef struct {
    const char *request_method;
    const char *query_string;
    const char *content_type;
    const char *content_length;
} WebVariables;

typedef struct {
    gboolean is_post;
    GHashTable *query; /* names to values, in valid UTF-8; repeated ones are joined by commas */
    GHashTable *form;  /* likewise, from the body */
    GError *error;     /* why the request is refused, or NULL; its code is an HttpStatus */
} WebRequest;

/* How many bytes of the body to read; 0 also if the request will be refused for its length. */
gsize web_request_body_length(const WebVariables *variables);

/* Never fails. `body` holds the `length` bytes that could be read. */
WebRequest *web_request_parse(const WebVariables *variables, const char *body, gsize length);
void web_request_free(WebRequest *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WebRequest, web_request_free)

/* A value from `query` or `form`; "" if there is none. Borrowed. */
const char *web_request_field(GHashTable *fields, const char *name);

/* Makes a table like `query`. */
GHashTable *web_request_new_fields(void);

/* The query string that gives `fields`, without the empty ones. NULL if it would be too long. */
char *web_request_encode(GHashTable *fields);
