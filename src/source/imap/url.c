#include "source/imap/url.h"

#include "base/error.h"

#include <string.h>

#define IMAP_PORT 143
#define IMAPS_PORT 993

/* RFC 3501, 5.1.3. iconv knows this encoding only from glibc 2.36 on. */
static char *to_modified_utf7(const char *name)
{
    GString *connection = g_string_new(NULL);
    while (*name) {
        gsize run = 0;
        while (name[run] && !g_ascii_isprint(name[run]))
            run++;
        if (run == 0) {
            g_string_append_len(connection, name, 1);
            g_string_append(connection, *name++ == '&' ? "-" : "");
            continue;
        }
        gsize length = 0;
        g_autofree char *utf16 =
            g_convert(name, (gssize)run, "UTF-16BE", "UTF-8", NULL, &length, NULL);
        g_autofree char *base64 = g_base64_encode((const guchar *)utf16, length);
        g_strdelimit(base64, "/", ',');
        g_string_append_printf(connection, "&%.*s-", (int)strcspn(base64, "="), base64);
        name += run;
    }
    return g_string_free(connection, FALSE);
}

/* People write folders as they see them, so "#", "?" and a lone "%" stand for themselves. */
static char *folder_of(const char *path)
{
    char *folder = g_uri_unescape_string(path, NULL);
    folder = folder ? folder : g_strdup(path);
    if (g_str_has_suffix(folder, "/"))
        folder[strlen(folder) - 1] = '\0';
    return folder;
}

gboolean imap_url_parse(const char *text, ImapUrl *url, GError **error)
{
    *url = (ImapUrl){.starttls = g_ascii_strncasecmp(text, "imaps:", strlen("imaps:")) != 0};
    const char *slashes = strstr(text, "://");
    const char *path = slashes ? strchrnul(slashes + strlen("://"), '/') : text;
    g_autofree char *server = g_strndup(text, path - text);
    if (!g_uri_split_network(server, G_URI_FLAGS_PARSE_RELAXED, NULL, &url->host, &url->port,
                             NULL) ||
        !*url->host)
        return error_set(error, ERROR_CONFIG, "the URL is not like imaps://HOST:PORT/FOLDER");
    if (url->port <= 0)
        url->port = url->starttls ? IMAP_PORT : IMAPS_PORT;
    url->folder = folder_of(*path && path[1] ? path + 1 : "INBOX");
    if (!g_utf8_validate(url->folder, -1, NULL))
        return error_set(error, ERROR_CONFIG, "the folder in the URL is not UTF-8; write it so");
    url->encoded_folder = to_modified_utf7(url->folder);
    return TRUE;
}

void imap_url_clear(ImapUrl *url)
{
    g_free(url->host);
    g_free(url->folder);
    g_free(url->encoded_folder);
}
