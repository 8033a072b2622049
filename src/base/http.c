#include "base/http.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/url.h"
#include "build-config.h"

#include <curl/curl.h>
#include <string.h>

#define MAX_REDIRECTS 5
#define MAX_HEADER_BYTES (256 * KIB)

typedef struct curl_slist HeaderList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeaderList, curl_slist_free_all)

struct Http {
    CURL *curl;
    char problem[CURL_ERROR_SIZE];
};

/* Why a callback ended the transfer. */
typedef enum { STOP_NONE, STOP_ENOUGH, STOP_TOO_LARGE, STOP_STALLED } StopReason;

typedef struct {
    Http *http;
    const HttpRequest *request;
    HttpAnswer *answer;
    gint64 last_progress; /* monotonic */
    gsize header_bytes;
    StopReason stop;
} HttpTransfer;

void http_answer_clear(HttpAnswer *answer)
{
    if (answer->body)
        g_string_free(answer->body, TRUE);
    g_clear_pointer(&answer->headers, g_hash_table_unref);
    *answer = (HttpAnswer){0};
}

static size_t on_header(char *bytes, G_GNUC_UNUSED size_t size, size_t length, void *data)
{
    HttpTransfer *transfer = data;
    transfer->last_progress = g_get_monotonic_time();
    transfer->header_bytes += length;
    if (transfer->header_bytes > MAX_HEADER_BYTES) {
        transfer->stop = STOP_TOO_LARGE;
        return 0;
    }
    g_autofree char *line = g_utf8_make_valid(bytes, (gssize)length);
    char *colon = strchr(line, ':');
    if (g_str_has_prefix(line, "HTTP/")) /* what came before was a proxy's or an interim answer */
        g_hash_table_remove_all(transfer->answer->headers);
    else if (colon)
        g_hash_table_insert(transfer->answer->headers, g_ascii_strdown(line, colon - line),
                            g_strdup(g_strstrip(colon + 1)));
    curl_easy_getinfo(transfer->http->curl, CURLINFO_RESPONSE_CODE, &transfer->answer->status);
    return length;
}

static size_t on_body(char *bytes, G_GNUC_UNUSED size_t size, size_t length, void *data)
{
    HttpTransfer *transfer = data;
    const HttpRequest *request = transfer->request;
    HttpAnswer *answer = transfer->answer;
    gboolean is_success = answer->status / 100 == 2;
    if (request->receiver && is_success)
        transfer->stop = request->receiver(bytes, length, request->data) ? STOP_NONE : STOP_ENOUGH;
    else if (answer->body->len + length > LIMIT_HTTP_ANSWER_BYTES)
        transfer->stop = STOP_TOO_LARGE;
    else
        g_string_append_len(answer->body, bytes, (gssize)length);
    if (is_success && request->stop_after && answer->body->len > request->stop_after)
        transfer->stop = STOP_ENOUGH;
    transfer->last_progress = g_get_monotonic_time();
    return transfer->stop == STOP_NONE ? length : 0;
}

/* curl's own low-speed limit averages over several seconds, and so fires late. */
static int on_tick(void *data, G_GNUC_UNUSED curl_off_t to_get, G_GNUC_UNUSED curl_off_t got,
                   G_GNUC_UNUSED curl_off_t to_send, G_GNUC_UNUSED curl_off_t sent)
{
    HttpTransfer *transfer = data;
    if (g_get_monotonic_time() - transfer->last_progress <
        transfer->request->stall_timeout * G_USEC_PER_SEC)
        return 0;
    transfer->stop = STOP_STALLED;
    return 1;
}

Http *http_new(const char *ca_file)
{
    Http *http = g_new0(Http, 1);
    CURL *curl = http->curl = curl_easy_init();
    if (!curl)
        g_error("libcurl cannot start");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, http->problem);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_tick);
    if (ca_file) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, ca_file);
        curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
    }
    return http;
}

void http_free(Http *http)
{
    curl_easy_cleanup(http->curl);
    g_free(http);
}

gint64 http_retry_after(const HttpAnswer *answer)
{
    const char *value = g_hash_table_lookup(answer->headers, "retry-after");
    guint64 seconds = 0;
    if (value && g_ascii_string_to_unsigned(value, 10, 0, G_MAXINT64, &seconds, NULL))
        return (gint64)seconds;
    gint64 until = value ? curl_getdate(value, NULL) : -1;
    const char *date = g_hash_table_lookup(answer->headers, "date");
    gint64 now = date ? curl_getdate(date, NULL) : -1;
    return until > 0 && now > 0 ? MAX(until - now, 0) : -1;
}

static gboolean check_result(const HttpTransfer *transfer, CURLcode code, GError **error)
{
    const char *problem =
        *transfer->http->problem ? transfer->http->problem : curl_easy_strerror(code);
    if (code == CURLE_OK || transfer->stop == STOP_ENOUGH)
        return TRUE;
    if (transfer->stop == STOP_TOO_LARGE)
        return error_set(error, ERROR_DATA,
                         "the answer is larger than the limit of %zu MiB, or %zu KiB of headers",
                         LIMIT_HTTP_ANSWER_BYTES / MIB, MAX_HEADER_BYTES / KIB);
    if (transfer->stop == STOP_STALLED)
        return error_set(error, ERROR_TEMPORARY, "timed out after %d s of silence; try again later",
                         (int)transfer->request->stall_timeout);
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE)
        return error_set(error, ERROR_DENIED,
                         "the certificate is refused (%s); for a private authority, set ca_file",
                         problem);
    return error_set(error, ERROR_TEMPORARY, "%s", problem);
}

/* One request, without following redirects. `deadline` is monotonic, or 0. */
static gboolean perform(Http *http, const HttpRequest *request, const char *url, gint64 deadline,
                        HttpAnswer *answer, GError **error)
{
    gint64 now = g_get_monotonic_time();
    HttpTransfer transfer = {http, request, answer, .last_progress = now};
    g_autoptr(HeaderList) headers = NULL;
    for (const char *const *line = request->headers; line && *line; line++)
        headers = curl_slist_append(headers, *line);
    g_string_truncate(answer->body, 0);
    answer->status = 0;

    CURL *curl = http->curl;
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)request->stall_timeout);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS,
                     deadline ? (long)MAX((deadline - now) / 1000, 1) : 0L);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &transfer);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    CURLcode code = curl_easy_perform(curl);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 1L); /* `transfer` ends here */
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, NULL);
    return check_result(&transfer, code, error);
}

static gboolean has_scheme(GUri *uri, const char *scheme)
{
    return uri && strcmp(g_uri_get_scheme(uri), scheme) == 0;
}

static int port_of(GUri *uri)
{
    return g_uri_get_port(uri) > 0 ? g_uri_get_port(uri) : has_scheme(uri, "https") ? 443 : 80;
}

/* The same server, or the same host by https instead of http. */
static gboolean may_follow(GUri *from, GUri *to)
{
    gboolean same_scheme = has_scheme(to, g_uri_get_scheme(from));
    return (same_scheme ? port_of(from) == port_of(to) : has_scheme(to, "https")) &&
           g_ascii_strcasecmp(g_uri_get_host(from), g_uri_get_host(to)) == 0;
}

/* A server may undo escapes before it resolves "..". */
static gboolean is_below(GUri *uri, const char *prefix)
{
    g_autofree char *path = g_uri_unescape_string(g_uri_get_path(uri), NULL);
    return path && g_str_has_prefix(g_uri_get_path(uri), prefix) && !strstr(path, "..");
}

static gboolean follow(Http *http, const HttpRequest *request, HttpAnswer *answer, GError **error)
{
    gint64 deadline = request->total_timeout
                          ? g_get_monotonic_time() + request->total_timeout * G_USEC_PER_SEC
                          : 0;
    g_autoptr(GUri) uri = url_parse(request->url);
    if (!has_scheme(uri, "http") && !has_scheme(uri, "https"))
        return error_set(error, ERROR_REFUSED, "not an http or https URL");
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
        g_autofree char *url = g_uri_to_string(uri);
        if (!perform(http, request, url, deadline, answer, error))
            return FALSE;
        const char *location = NULL;
        curl_easy_getinfo(http->curl, CURLINFO_REDIRECT_URL, &location);
        if (!location)
            return TRUE;
        g_autoptr(GUri) previous = uri;
        uri = url_parse(location);
        if (!may_follow(previous, uri)) {
            g_autofree char *shown = url_without_login(location);
            return error_set(error, ERROR_REFUSED,
                             "redirects to another server, %s; if that is right, give that URL",
                             shown);
        }
        if (request->path_prefix && !is_below(uri, request->path_prefix))
            return error_set(error, ERROR_REFUSED, "redirects out of %s; check the URL",
                             request->path_prefix);
    }
    return error_set(error, ERROR_REFUSED, "redirects more than %d times", MAX_REDIRECTS);
}

gboolean http_get(Http *http, const HttpRequest *request, HttpAnswer *answer, GError **error)
{
    *answer = (HttpAnswer){
        .body = g_string_new(NULL),
        .headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    if (follow(http, request, answer, error))
        return TRUE;
    g_autofree char *shown = url_without_login(request->url);
    g_prefix_error(error, "%s: ", shown);
    return FALSE;
}
