#include "source/imap/session.h"

#include "base/error.h"
#include "base/moment.h"
#include "base/text.h"
#include "source/imap/tls.h"

#include <string.h>

#define RESPONSE_MAX_CHARS 200

/* Hides the secret, which a server may quote, also in base64, if it does not understand the
 * login. */
static char *quote_server(const ImapSession *session, const char *words)
{
    g_autoptr(GString) safe = g_string_new(words);
    g_string_replace(safe, session->secret, "...", 0);
    if (session->encoded_secret)
        g_string_replace(safe, session->encoded_secret, "...", 0);
    return text_truncate(safe->str, RESPONSE_MAX_CHARS);
}

static const char *remedy_for(ImapRefusalKind kind, int code)
{
    if (kind == IMAP_REFUSAL_THROTTLED)
        return "; it is limiting this account, and a later run goes on from here";
    if (kind == IMAP_REFUSAL_NOT_CONNECTED)
        return "; check that IMAP is turned on for the mailbox, or try again later";
    if (kind == IMAP_REFUSAL_EXPIRED)
        return "; password_command must print a fresh token";
    return code == ERROR_DENIED      ? "; check user, auth and the password"
           : code == ERROR_NO_INPUT  ? "; check the folder's name in the URL"
           : code == ERROR_TEMPORARY ? "; try again later"
                                     : "";
}

gboolean imap_session_fail(ImapSession *session, int code, const char *doing, int refusal,
                           GError **error)
{
    /* libetpan reads on after a BYE, and then reports only that the stream has ended. */
    const MMAPString *answer = session->imap->imap_stream_buffer;
    ImapRefusal *said = &session->refusal;
    imap_refusal_clear(said);
    *said = imap_refusal_parse(answer->str, answer->len);
    const GError *failure = tls_failure(session->imap->imap_stream);
    gboolean malformed = code == MAILIMAP_ERROR_PARSE || code == MAILIMAP_ERROR_MEMORY;
    gboolean closed = failure || malformed || said->is_bye || !said->words;
    session->state = closed ? SESSION_CLOSED : SESSION_REFUSED;
    if (failure && !said->words)
        return error_set(error, ERROR_TEMPORARY, "%s: %s", doing, failure->message);
    /* Only a plain NO is final. In a fetch, one mail may cause the other answers too. */
    gboolean is_plain_no = !closed && !said->is_bad && said->kind != IMAP_REFUSAL_UNAVAILABLE;
    gboolean concerns_account = said->kind == IMAP_REFUSAL_THROTTLED ||
                                said->kind == IMAP_REFUSAL_NOT_CONNECTED ||
                                (said->kind == IMAP_REFUSAL_EXPIRED && refusal != ERROR_DENIED);
    if (concerns_account || (!is_plain_no && refusal != ERROR_REFUSED))
        refusal = ERROR_TEMPORARY;
    if (!said->words)
        return error_set(error, refusal, "%s: the server's answer is not valid IMAP", doing);
    g_autofree char *words = quote_server(session, said->words);
    return error_set(error, refusal, "%s: the server says \"%s\"%s", doing, words,
                     remedy_for(said->kind, refusal));
}

static gboolean start_tls(ImapSession *session, GError **error)
{
    /* After a PREAUTH greeting, IMAP does not allow STARTTLS. */
    int code = session->imap->imap_state == MAILIMAP_STATE_NON_AUTHENTICATED
                   ? mailimap_starttls(session->imap)
                   : MAILIMAP_ERROR_STARTTLS;
    if (code == MAILIMAP_ERROR_STARTTLS || code == MAILIMAP_ERROR_PROTOCOL)
        return error_set(error, ERROR_DENIED,
                         "the server refuses STARTTLS, so no password was sent; use imaps://");
    if (code != MAILIMAP_NO_ERROR)
        return imap_session_fail(session, code, "starting TLS", ERROR_TEMPORARY, error);
    /* What the server offered before TLS may be forged. */
    mmap_string_truncate(session->imap->imap_stream_buffer, 0);
    return tls_start(session->imap->imap_stream, session->account->ca_file, error);
}

static void disconnect(ImapSession *session)
{
    if (!session->imap)
        return;
    if (session->state == SESSION_READY)
        mailimap_logout(session->imap);
    session->state = SESSION_CLOSED;
    /* Closing the stream first keeps mailimap_free from logging out and waiting for an answer. */
    g_clear_pointer(&session->imap->imap_stream, mailstream_close);
    g_clear_pointer(&session->imap, mailimap_free);
}

gboolean imap_session_connect(ImapSession *session, GError **error)
{
    disconnect(session);
    const Account *account = session->account;
    const ImapUrl *url = &session->url;
    mailstream *stream =
        tls_connect(url->host, url->port, account->timeout > 0 ? account->timeout : MINUTE, error);
    if (!stream)
        return FALSE;
    session->imap = mailimap_new(0, NULL);
    session->imap->imap_stream = stream; /* so that it is closed whatever happens */
    if (!url->starttls && !tls_start(stream, account->ca_file, error))
        return FALSE;
    int code = mailimap_connect(session->imap, stream);
    if (code != MAILIMAP_NO_ERROR_NON_AUTHENTICATED && code != MAILIMAP_NO_ERROR_AUTHENTICATED)
        return imap_session_fail(session, code,
                                 url->starttls ? "waiting for an unencrypted greeting"
                                               : "waiting for the greeting",
                                 ERROR_TEMPORARY, error);
    return !url->starttls || start_tls(session, error);
}

ImapSession *imap_session_new(const Account *account, GError **error)
{
    /* libetpan would keep large answers in files under /tmp. tls.c limits their size. */
    mmap_string_set_ceil(G_MAXSIZE);
    g_autoptr(ImapSession) session = g_new0(ImapSession, 1);
    session->account = account;
    if (!imap_url_parse(account->url, &session->url, error))
        return NULL;
    /* libetpan would send a line break unescaped. The secret is always a single line. */
    if (!account->user || strpbrk(account->user, "\r\n")) {
        error_set(error, ERROR_CONFIG,
                  "IMAP needs a login; put the URL in a [source NAME] section of the config, with "
                  "user and password_file");
        return NULL;
    }
    return g_steal_pointer(&session);
}

void imap_session_free(ImapSession *session)
{
    disconnect(session);
    imap_url_clear(&session->url);
    imap_refusal_clear(&session->refusal);
    g_free(session->secret);
    g_free(session->encoded_secret);
    g_free(session);
}
