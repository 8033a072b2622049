#include "source/imap/imap_url.h"

#include "base/error.h"

#include <string.h>

#define IMAP_PORT 143
#define IMAPS_PORT 993

/* Encodes as in RFC 3501, 5.1.3. iconv knows this encoding only from glibc 2.36 on. */
static char *to_modified_utf7(const char *name)
{
    GString *encoded = g_string_new(NULL);
    while (*name) {
        gsize run = 0;
        while (name[run] && !g_ascii_isprint(name[run]))
            run++;
        if (run == 0) {
            g_string_append_len(encoded, name, 1);
            g_string_append(encoded, *name++ == '&' ? "-" : "");
            continue;
        }
        gsize length = 0;
        g_autofree char *utf16 =
            g_convert(name, (gssize)run, "UTF-16BE", "UTF-8", NULL, &length, NULL);
        g_autofree char *base64 = g_base64_encode((const guchar *)utf16, length);
        g_strdelimit(base64, "/", ',');
        g_string_append_printf(encoded, "&%.*s-", (int)strcspn(base64, "="), base64);
        name += run;
    }
    return g_string_free(encoded, FALSE);
}

gboolean imap_url_parse(const char *text, ImapUrl *url, GError **error)
{
    /* People write folders as they see them, so "#", "?" and a lone "%" stand for themselves. */
    g_autofree char *escaped =
        g_uri_escape_string(text, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH "[]%", FALSE);
    g_autofree char *scheme = NULL, *path = NULL;
    *url = (ImapUrl){0};
    if (!g_uri_split(escaped, G_URI_FLAGS_PARSE_RELAXED, &scheme, NULL, &url->host, &url->port,
                     &path, NULL, NULL, NULL) ||
        !url->host || !*url->host)
        return error_set(error, ERROR_CONFIG,
                         "the URL is not like imaps://HOST:PORT/FOLDER, written in UTF-8");
    url->starttls = g_strcmp0(scheme, "imaps") != 0;
    if (url->port <= 0)
        url->port = url->starttls ? IMAP_PORT : IMAPS_PORT;
    if (g_str_has_suffix(path, "/"))
        path[strlen(path) - 1] = '\0';
    url->folder = g_strdup(*path ? path + 1 : "INBOX");
    url->encoded_folder = to_modified_utf7(url->folder);
    return TRUE;
}

void imap_url_clear(ImapUrl *url)
{
    g_free(url->host);
    g_free(url->folder);
    g_free(url->encoded_folder);
}
