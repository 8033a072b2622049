#include "deliver/smtp.h"

#include "base/error.h"
#include "base/pattern.h"
#include "base/text.h"
#include "base/url.h"
#include "config/secret.h"
#include "deliver/compose.h"

#include <curl/curl.h>
#include <string.h>

#define ANSWER_CHARS 300
#define SERVICE_CLOSING 421
#define AUTH_REQUIRED 530

/* libcurl tries only one mechanism, and prefers those that servers often offer but cannot use with
 * a password. So it gets the second list only if the server offers nothing from the first. */
#define USUAL_MECHANISMS "AUTH=PLAIN;AUTH=LOGIN"
#define OTHER_MECHANISMS "AUTH=CRAM-MD5;AUTH=DIGEST-MD5;AUTH=NTLM"

typedef enum {
    STAGE_CONNECT,
    STAGE_LOGIN,
    STAGE_MAIL,
    STAGE_RECIPIENT,
    STAGE_DATA,
    STAGE_QUIT
} Stage;

struct Smtp {
    const Account *account;
    CURL *curl;
    char detail[CURL_ERROR_SIZE];
    gboolean used;

    /* The current attempt. libcurl does not report the server's refusal or the command that was
     * refused, so on_traffic takes them from its trace. */
    const Transfer *transfer;
    gsize length, offset;
    gboolean finished;
    gboolean tried_login;
    Stage stage, refused_stage;
    GString *refusal;
};

static gboolean is_loopback(const char *url)
{
    static Pattern loopback = PATTERN("(?i)^(?:localhost\\.?|127(?:\\.\\d{1,3}){3}|::1)$");
    g_autoptr(GUri) uri = url_parse(url);
    return uri && pattern_test(&loopback, g_uri_get_host(uri));
}

static void note_command(Smtp *smtp, const char *line, gsize length)
{
    static const struct {
        const char *verb;
        Stage stage;
    } verbs[] = {{"EHLO", STAGE_CONNECT}, {"HELO", STAGE_CONNECT},   {"AUTH", STAGE_LOGIN},
                 {"MAIL", STAGE_MAIL},    {"RCPT", STAGE_RECIPIENT}, {"DATA", STAGE_DATA},
                 {"QUIT", STAGE_QUIT}};
    for (gsize i = 0; length >= 4 && i < G_N_ELEMENTS(verbs); i++) {
        if (strncmp(line, verbs[i].verb, 4) != 0)
            continue;
        smtp->stage = verbs[i].stage;
        smtp->tried_login |= smtp->stage == STAGE_LOGIN;
        if (smtp->stage != STAGE_QUIT)
            g_string_truncate(smtp->refusal, 0);
    }
}

static int on_traffic(G_GNUC_UNUSED CURL *curl, curl_infotype type, char *line, size_t length,
                      void *data)
{
    Smtp *smtp = data;
    if (type == CURLINFO_HEADER_OUT)
        note_command(smtp, line, length);
    if (type == CURLINFO_HEADER_IN && length > 3 && (*line == '4' || *line == '5') &&
        smtp->stage != STAGE_QUIT && smtp->refusal->len < ANSWER_CHARS) {
        smtp->refused_stage = smtp->stage;
        /* An answer to a login could repeat the secret. */
        g_string_append_len(smtp->refusal, line, smtp->stage == STAGE_LOGIN ? 3 : (gssize)length);
    }
    return 0;
}

static size_t on_read(char *buffer, size_t size, size_t count, void *data)
{
    Smtp *smtp = data;
    gsize length = MIN(size * count, smtp->length - smtp->offset);
    if (smtp->offset + length == smtp->length && !smtp->finished) {
        if (!smtp->transfer->about_to_finish(smtp->transfer->data))
            return CURL_READFUNC_ABORT;
        smtp->finished = TRUE;
    }
    memcpy(buffer, smtp->transfer->mail + smtp->offset, length);
    smtp->offset += length;
    return length;
}

static size_t discard(G_GNUC_UNUSED char *bytes, size_t size, size_t count,
                      G_GNUC_UNUSED void *data)
{
    return size * count;
}

static void set_security(Smtp *smtp, const char *secret)
{
    const Account *account = smtp->account;
    CURL *curl = smtp->curl;
    /* A local server's certificate is seldom valid, so TLS is tried there only when asked for. */
    long tls = !is_loopback(account->url) || account->ca_file ? CURLUSESSL_ALL
               : account->user                                ? CURLUSESSL_TRY
                                                              : CURLUSESSL_NONE;
    curl_easy_setopt(curl, CURLOPT_USE_SSL, tls);
    if (account->ca_file) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, account->ca_file);
        curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
    }
    if (!secret)
        return;
    curl_easy_setopt(curl, CURLOPT_USERNAME, account->user);
    gboolean is_token = account->auth == AUTH_XOAUTH2;
    curl_easy_setopt(curl, is_token ? CURLOPT_XOAUTH2_BEARER : CURLOPT_PASSWORD, secret);
    curl_easy_setopt(curl, CURLOPT_LOGIN_OPTIONS, is_token ? "AUTH=XOAUTH2" : USUAL_MECHANISMS);
}

/* Strict servers refuse a name with no dot. The sender's domain stands in for one. */
static char *own_name(const Config *config)
{
    if (config->smtp.hostname)
        return g_strdup(config->smtp.hostname);
    const char *host = g_get_host_name();
    return strchr(host, '.') && !g_str_has_suffix(host, ".localdomain") &&
                   !g_str_has_suffix(host, ".local")
               ? g_strdup(host)
               : compose_domain(config);
}

/* libcurl greets the server with the URL's path. */
static char *url_with_greeting(const Config *config)
{
    static Pattern up_to_path = PATTERN("^(\\w++://[^/]*+)");
    const char *url = config->smtp.account.url;
    g_autofree char *server = pattern_capture(&up_to_path, url, 1);
    if (!server || (!config->smtp.hostname && strlen(url) > strlen(server) + strlen("/")))
        return g_strdup(url);
    g_autofree char *name = own_name(config);
    g_autofree char *escaped = g_uri_escape_string(name, NULL, FALSE);
    return g_strconcat(server, "/", escaped, NULL);
}

Smtp *smtp_open(const Config *config, GError **error)
{
    const Account *account = &config->smtp.account;
    g_autofree char *secret = account->user ? secret_read(account, error) : NULL;
    if (account->user && !secret)
        return NULL;
    Smtp *smtp = g_new(Smtp, 1);
    *smtp = (Smtp){.account = account, .curl = curl_easy_init(), .refusal = g_string_new(NULL)};
    CURL *curl = smtp->curl;
    long timeout = (long)account->timeout;
    g_autofree char *url = url_with_greeting(config);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, timeout);
    curl_easy_setopt(curl, CURLOPT_SERVER_RESPONSE_TIMEOUT, timeout);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, 3 * timeout); /* connecting, sending, and the answer */
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, smtp->detail);
    curl_easy_setopt(curl, CURLOPT_VERBOSE, 1L);
    curl_easy_setopt(curl, CURLOPT_DEBUGFUNCTION, on_traffic);
    curl_easy_setopt(curl, CURLOPT_DEBUGDATA, smtp);
    curl_easy_setopt(curl, CURLOPT_READFUNCTION, on_read);
    curl_easy_setopt(curl, CURLOPT_READDATA, smtp);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, discard);
    set_security(smtp, secret);
    return smtp;
}

void smtp_close(Smtp *smtp)
{
    curl_easy_cleanup(smtp->curl);
    g_string_free(smtp->refusal, TRUE);
    g_free(smtp);
}

static CURLcode perform_once(Smtp *smtp)
{
    smtp->offset = 0;
    smtp->finished = smtp->tried_login = FALSE;
    smtp->stage = smtp->refused_stage = STAGE_CONNECT;
    *smtp->detail = '\0';
    g_string_truncate(smtp->refusal, 0);
    return curl_easy_perform(smtp->curl);
}

static gboolean lacks_mechanism(const Smtp *smtp, CURLcode code)
{
    return code == CURLE_LOGIN_DENIED && !smtp->tried_login;
}

static CURLcode perform(Smtp *smtp)
{
    CURLcode code = perform_once(smtp);
    if (!lacks_mechanism(smtp, code) || smtp->account->auth == AUTH_XOAUTH2)
        return code;
    curl_easy_setopt(smtp->curl, CURLOPT_LOGIN_OPTIONS, OTHER_MECHANISMS);
    return perform_once(smtp);
}

static SendError classify(const Smtp *smtp, CURLcode code)
{
    gint64 answer = g_ascii_strtoll(smtp->refusal->str, NULL, 10);
    gboolean for_good = *smtp->refusal->str == '5';
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE ||
        code == CURLE_USE_SSL_FAILED || answer == AUTH_REQUIRED ||
        (code == CURLE_LOGIN_DENIED && (for_good || !answer)))
        return SEND_DENIED;
    if (answer && smtp->refused_stage < STAGE_MAIL)
        return SEND_UNREACHABLE;
    if (for_good && smtp->finished)
        return SEND_TEXT_REFUSED;
    if (for_good)
        return smtp->refused_stage > STAGE_MAIL ? SEND_RECIPIENT_REFUSED : SEND_REFUSED;
    if (answer)
        return answer == SERVICE_CLOSING ? SEND_CUT : SEND_LATER;
    if (smtp->finished)
        return SEND_IN_DOUBT;
    return smtp->stage < STAGE_MAIL ? SEND_UNREACHABLE : SEND_CUT;
}

static char *answer_of(const Smtp *smtp)
{
    g_autofree char *line = text_one_line(smtp->refusal->str);
    return text_truncate(line, ANSWER_CHARS);
}

static char *describe(const Smtp *smtp, CURLcode code)
{
    g_autofree char *answer = answer_of(smtp);
    const char *detail = *smtp->detail ? smtp->detail : curl_easy_strerror(code);
    const char *url = smtp->account->url;
    if (lacks_mechanism(smtp, code))
        return g_strdup_printf("%s offers no login with %s; check auth in [smtp]", url,
                               smtp->account->auth == AUTH_XOAUTH2 ? "XOAUTH2" : "a password");
    if (code == CURLE_LOGIN_DENIED)
        return g_strdup_printf("%s refused the login%s%s; check user, password and auth in [smtp]",
                               url, *answer ? " with " : "", answer);
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE)
        return g_strdup_printf(
            "the certificate of %s is not trusted: %s; check the host name and ca_file", url,
            detail);
    if (code == CURLE_USE_SSL_FAILED)
        return g_strdup_printf("%s does not offer STARTTLS; use smtps:// or another port", url);
    return *answer ? g_strdup_printf("%s said: %s", url, answer)
                   : g_strdup_printf("%s: %s", url, detail);
}

gboolean smtp_send(Smtp *smtp, const Transfer *transfer, GError **error)
{
    struct curl_slist *recipients = curl_slist_append(NULL, transfer->recipient);
    smtp->transfer = transfer;
    smtp->length = strlen(transfer->mail);
    curl_easy_setopt(smtp->curl, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(smtp->curl, CURLOPT_MAIL_FROM, transfer->sender);
    curl_easy_setopt(smtp->curl, CURLOPT_MAIL_RCPT, recipients);
    curl_easy_setopt(smtp->curl, CURLOPT_INFILESIZE_LARGE, (curl_off_t)smtp->length);
    CURLcode code = perform(smtp);
    /* A kept connection may have died, or have carried as many mails as the server allows. */
    if (code != CURLE_OK && code != CURLE_OPERATION_TIMEDOUT && smtp->used && smtp->offset == 0 &&
        (classify(smtp, code) == SEND_CUT || classify(smtp, code) == SEND_UNREACHABLE))
        code = perform(smtp);
    smtp->used = code == CURLE_OK;
    curl_easy_setopt(smtp->curl, CURLOPT_MAIL_RCPT, NULL);
    curl_slist_free_all(recipients);
    if (code == CURLE_OK)
        return TRUE;
    g_autofree char *problem = describe(smtp, code);
    g_autofree char *answer = answer_of(smtp);
    g_string_assign(transfer->answer, answer);
    g_set_error_literal(error, SEND_ERROR, (int)classify(smtp, code), problem);
    return FALSE;
}

gboolean smtp_check(Smtp *smtp, GError **error)
{
    curl_easy_setopt(smtp->curl, CURLOPT_CUSTOMREQUEST, "NOOP");
    CURLcode code = perform(smtp);
    if (code == CURLE_OK)
        return TRUE;
    g_autofree char *problem = describe(smtp, code);
    return error_set(error, classify(smtp, code) == SEND_DENIED ? ERROR_DENIED : ERROR_TEMPORARY,
                     "%s", problem);
}
