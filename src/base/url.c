#include "base/url.h"

#include <string.h>

GUri *url_parse(const char *text)
{
    g_autoptr(GUri) uri = g_uri_parse(text, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL);
    if (!uri || !g_uri_get_host(uri) || !*g_uri_get_host(uri))
        return NULL;
    /* GLib reads "http://host;x" as the path ";x", and then cannot write it. */
    const char *path = g_uri_get_path(uri);
    return !*path || *path == '/' ? g_steal_pointer(&uri) : NULL;
}

const char *url_scheme(const char *text)
{
    const char *scheme = g_uri_peek_scheme(text);
    return scheme && g_str_has_prefix(text + strlen(scheme), "://") ? scheme : NULL;
}

char *url_without_login(const char *text)
{
    g_autoptr(GUri) uri = url_parse(text);
    if (uri)
        return g_uri_to_string_partial(uri, G_URI_HIDE_USERINFO);
    /* In a malformed URL, anything before an "@" may be a password. */
    const char *at = strrchr(text, '@');
    return at ? g_strconcat("...", at, NULL) : g_strdup(text);
}
