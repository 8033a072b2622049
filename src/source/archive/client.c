#include "source/archive/client.h"

#include "base/error.h"
#include "base/moment.h"
#include "base/text.h"
#include "base/url.h"

#include <curl/curl.h>
#include <string.h>

#define MAX_TRIES 3
#define LONGEST_WAIT MINUTE
#define REQUEST_MAX_SECONDS (2 * HOUR) /* stops a server that sends very slowly */
#define RECENT_SECONDS 2
#define URL_DIGITS 12

ArchiveClient archive_client_new(const Account *account, Cursor *cursor, gint64 now)
{
    return (ArchiveClient){.http = http_new(account->ca_file),
                           .cursor = cursor,
                           .timeout = account->timeout,
                           .clock_offset = now - g_get_monotonic_time() / G_USEC_PER_SEC,
                           .retry_after = -1};
}

void archive_client_clear(ArchiveClient *client)
{
    http_free(client->http);
}

gint64 archive_client_now(const ArchiveClient *client)
{
    return client->clock_offset + g_get_monotonic_time() / G_USEC_PER_SEC;
}

/* Returns 0 if the header is missing or is not a date. */
static gint64 header_time(const HttpAnswer *answer, const char *name)
{
    const char *value = g_hash_table_lookup(answer->headers, name);
    gint64 time = value ? curl_getdate(value, NULL) : 0;
    return MAX(time, 0);
}

static gboolean check_status(const char *url, long status, GError **error)
{
    if (status == STATUS_OK || status == STATUS_PARTIAL || status == STATUS_UNCHANGED ||
        status == STATUS_BAD_RANGE)
        return TRUE;
    if (status == 404 || status == 410)
        return error_set(error, ERROR_NO_INPUT, "%s: not found (HTTP %ld); check the URL", url,
                         status);
    if (status == 401 || status == 403)
        return error_set(error, ERROR_DENIED,
                         "%s: access is denied (HTTP %ld); only public archives can be read", url,
                         status);
    if (status == 408 || status == 429 || status >= 500)
        return error_set(error, ERROR_TEMPORARY,
                         "%s: the server is busy or down (HTTP %ld); try again later", url, status);
    return error_set(error, ERROR_REFUSED, "%s: unexpected answer (HTTP %ld); check the URL", url,
                     status);
}

static gboolean pause_is_over(ArchiveClient *client, const char *url, GError **error)
{
    if (cursor_check_pause(client->cursor, archive_client_now(client), error))
        return TRUE;
    client->tries = MAX_TRIES;
    g_prefix_error(error, "%s: ", url);
    return FALSE;
}

gboolean archive_client_get(ArchiveClient *client, HttpRequest request, const char *group,
                            guint64 from, HttpAnswer *answer, GError **error)
{
    g_autofree char *shown = url_without_login(request.url);
    g_autofree char *url_hash = text_hash(request.url, URL_DIGITS);
    g_autofree char *known_hash = cursor_text(client->cursor, group, "url");
    g_autofree char *condition = cursor_text(client->cursor, group, "condition");
    g_autofree char *range = g_strdup_printf("Range: bytes=%" G_GUINT64_FORMAT "-", from);
    const char *headers[3] = {0}, **next = headers;
    if (condition && g_strcmp0(url_hash, known_hash) == 0)
        *next++ = condition;
    if (from)
        *next = range;
    request.headers = headers;
    request.stall_timeout = client->timeout;
    request.total_timeout = REQUEST_MAX_SECONDS;
    client->retry_after = -1;
    if (!pause_is_over(client, shown, error) || !http_get(client->http, &request, answer, error))
        return FALSE;
    if (!check_status(shown, answer->status, error)) {
        client->retry_after = http_retry_after(answer);
        return FALSE;
    }
    client->tries = 0;
    return TRUE;
}

gboolean archive_client_is_recent(const HttpAnswer *answer)
{
    gint64 modified = header_time(answer, "last-modified");
    gint64 age = header_time(answer, "date") - modified;
    return modified && ABS(age) <= RECENT_SECONDS;
}

static char *condition_for(const HttpAnswer *answer)
{
    const char *tag = g_hash_table_lookup(answer->headers, "etag");
    const char *modified = g_hash_table_lookup(answer->headers, "last-modified");
    if (tag && !strpbrk(tag, "\r\n"))
        return g_strconcat("If-None-Match: ", tag, NULL);
    /* A file that changed in the second of the answer may have changed again within it. */
    if (modified && !strpbrk(modified, "\r\n") &&
        header_time(answer, "last-modified") < header_time(answer, "date"))
        return g_strconcat("If-Modified-Since: ", modified, NULL);
    return NULL;
}

void archive_client_remember(ArchiveClient *client, const char *group, const char *url,
                             const HttpAnswer *answer)
{
    g_autofree char *condition = answer ? condition_for(answer) : NULL;
    g_autofree char *url_hash = condition ? text_hash(url, URL_DIGITS) : NULL;
    cursor_set_text(client->cursor, group, "url", url_hash);
    cursor_set_text(client->cursor, group, "condition", condition);
}

gboolean archive_client_retry(ArchiveClient *client, GError **failure)
{
    if (!g_error_matches(*failure, BOTDIGEST_ERROR, ERROR_TEMPORARY))
        return FALSE;
    /* The first retry does not wait, since most likely the server dropped an idle connection. */
    gint64 wait = client->retry_after >= 0 ? client->retry_after : 2 * (gint64)client->tries;
    if (++client->tries >= MAX_TRIES || wait > LONGEST_WAIT) {
        if (client->retry_after > 0)
            cursor_pause(client->cursor, archive_client_now(client), wait);
        return FALSE;
    }
    g_message("%s; trying again in %d s", (*failure)->message, (int)wait);
    g_clear_error(failure);
    g_usleep(wait * G_USEC_PER_SEC);
    return TRUE;
}
