#include "subscribe/web_request.h"

#include "base/limits.h"
#include "base/list.h"

#include <string.h>

#define QUERY_MAX_BYTES (8 * KIB)
#define ENCODED_MAX_BYTES (4 * KIB) /* servers limit all of a request's header to 8 KiB */
#define FIELDS_MAX 200
#define WEB_ERROR g_quark_from_static_string("botdigest-web-error")

static gboolean read_field(GHashTable *fields, char *pair)
{
    const char *equals = strchrnul(g_strdelimit(pair, "+", ' '), '=');
    g_autofree char *name = g_uri_unescape_segment(pair, equals, NULL);
    g_autofree char *value = g_uri_unescape_string(equals + (*equals != '\0'), NULL);
    if (!name || !value || !g_utf8_validate(name, -1, NULL) || !g_utf8_validate(value, -1, NULL))
        return FALSE;
    const char *earlier = web_request_field(fields, name);
    g_hash_table_insert(fields, g_steal_pointer(&name),
                        g_strconcat(earlier, *earlier ? ", " : "", g_strstrip(value), NULL));
    return TRUE;
}

/* g_uri_parse_params refuses "a&b=1" and "a=1&", which mail programs make of links. */
static gboolean read_fields(GHashTable *fields, const char *bytes, gsize length)
{
    g_autofree char *text = g_strndup(length ? bytes : "", length);
    g_auto(GStrv) pairs = g_strsplit(text, "&", FIELDS_MAX + 1);
    gboolean readable = strlen(text) == length && g_strv_length(pairs) <= FIELDS_MAX;
    for (char **pair = pairs; readable && *pair; pair++)
        readable = read_field(fields, *pair);
    return readable;
}

/* Returns FALSE if CONTENT_LENGTH is not a number. */
static gboolean declared_length(const WebVariables *variables, guint64 *length)
{
    const char *text = variables->content_length;
    *length = text ? g_ascii_strtoull(text, NULL, 10) : 0;
    return !text || !text[strspn(text, G_CSET_DIGITS)];
}

gsize web_request_body_length(const WebVariables *variables)
{
    guint64 length = 0;
    gboolean wanted = g_strcmp0(variables->request_method, "POST") == 0 &&
                      declared_length(variables, &length) && length <= LIMIT_CGI_BODY_BYTES;
    return wanted ? length : 0;
}

static void read_body(WebRequest *request, const WebVariables *variables, const char *body,
                      gsize length, GError **error)
{
    static const char form_type[] = "application/x-www-form-urlencoded";
    const char *type = variables->content_type;
    guint64 declared = 0;
    if (!declared_length(variables, &declared))
        g_set_error(error, WEB_ERROR, HTTP_BAD_REQUEST, "the request's length is not a number");
    else if (declared > LIMIT_CGI_BODY_BYTES)
        g_set_error(error, WEB_ERROR, HTTP_CONTENT_TOO_LARGE,
                    "the request is larger than the limit of %zu bytes", LIMIT_CGI_BODY_BYTES);
    else if (length < declared)
        g_set_error(error, WEB_ERROR, HTTP_BAD_REQUEST, "the request was cut short; send it again");
    else if (g_hash_table_contains(request->query, "unsubscribe"))
        /* RFC 8058 also allows a multipart body, so any body is accepted here. */
        read_fields(request->form, body, length);
    else if (type && *type && g_ascii_strncasecmp(type, form_type, strlen(form_type)) != 0)
        g_set_error(error, WEB_ERROR, HTTP_UNSUPPORTED_MEDIA_TYPE, "the form must be sent as %s",
                    form_type);
    else if (!read_fields(request->form, body, length))
        g_set_error(error, WEB_ERROR, HTTP_BAD_REQUEST,
                    "the form is not URL-encoded UTF-8 of at most %d fields", FIELDS_MAX);
}

WebRequest *web_request_parse(const WebVariables *variables, const char *body, gsize length)
{
    const char *method = variables->request_method;
    const char *query = variables->query_string ? variables->query_string : "";
    WebRequest *request = g_new(WebRequest, 1);
    *request = (WebRequest){
        .is_post = g_strcmp0(method, "POST") == 0,
        .query = web_request_new_fields(),
        .form = web_request_new_fields(),
    };
    GError **error = &request->error;
    if (!request->is_post && g_strcmp0(method, "GET") != 0 && g_strcmp0(method, "HEAD") != 0)
        g_set_error(error, WEB_ERROR, HTTP_METHOD_NOT_ALLOWED,
                    "these pages take only GET, HEAD and POST");
    else if (strlen(query) > QUERY_MAX_BYTES)
        g_set_error(error, WEB_ERROR, HTTP_URI_TOO_LONG,
                    "the link is longer than the limit of %zu bytes", QUERY_MAX_BYTES);
    else if (!read_fields(request->query, query, strlen(query)))
        g_set_error(error, WEB_ERROR, HTTP_BAD_REQUEST,
                    "the link is damaged; copy all of it from the mail");
    else if (request->is_post)
        read_body(request, variables, body, length, error);
    return request;
}

void web_request_free(WebRequest *request)
{
    g_hash_table_unref(request->query);
    g_hash_table_unref(request->form);
    g_clear_error(&request->error);
    g_free(request);
}

const char *web_request_field(GHashTable *fields, const char *name)
{
    const char *value = g_hash_table_lookup(fields, name);
    return value ? value : "";
}

GHashTable *web_request_new_fields(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

char *web_request_encode(GHashTable *fields)
{
    g_autoptr(GPtrArray) pairs = list_new(g_free);
    g_autofree gpointer *names = g_hash_table_get_keys_as_array(fields, NULL);
    for (gpointer *name = names; *name; name++) {
        g_autofree char *key = g_uri_escape_string(*name, NULL, FALSE);
        g_autofree char *value = g_uri_escape_string(web_request_field(fields, *name), NULL, FALSE);
        if (*value)
            g_ptr_array_add(pairs, g_strconcat(key, "=", value, NULL));
    }
    list_sort(pairs, (GCompareFunc)strcmp);
    g_autofree char *query = list_join(pairs, "&");
    return strlen(query) <= ENCODED_MAX_BYTES ? g_steal_pointer(&query) : NULL;
}
