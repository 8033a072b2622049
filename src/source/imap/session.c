#include "source/imap/session.h"

#include "base/error.h"
#include "base/moment.h"
#include "base/text.h"
#include "config/secret.h"
#include "source/imap/tls.h"

#include <string.h>

#define BYE "* BYE "
#define RESPONSE_MAX_CHARS 200

/* libetpan reads on after a BYE, and then reports only that the stream has ended. */
static const char *find_bye(const mailimap *imap)
{
    const MMAPString *answer = imap->imap_stream_buffer;
    const char *newline = answer->len ? memrchr(answer->str, '\n', answer->len - 1) : NULL;
    const char *line = newline ? newline + 1 : answer->str;
    line += strspn(line, ")"); /* Dovecot closes the mail's list first */
    return g_str_has_prefix(line, BYE) ? line + strlen(BYE) : NULL;
}

/* These response codes of RFC 5530 mark a refusal as temporary. */
static gboolean is_temporary(const mailimap *imap)
{
    static const char *const codes[] = {"UNAVAILABLE", "INUSE", "SERVERBUG", "LIMIT", NULL};
    return imap->imap_response_info && text_choice(imap->imap_response_info->rsp_atom, codes) >= 0;
}

/* Hides the password, which a server may quote if it does not understand the login. */
static char *quote_server(const ImapSession *session, const char *response)
{
    g_autofree char *line = text_one_line(response ? response : "no");
    g_autoptr(GString) safe = g_string_new(line);
    g_string_replace(safe, session->secret, "...", 0);
    return text_truncate(safe->str, RESPONSE_MAX_CHARS);
}

gboolean imap_session_fail(ImapSession *session, int code, const char *doing, int refusal,
                           GError **error)
{
    mailimap *imap = session->imap;
    const GError *failure = tls_failure(imap->imap_stream);
    const char *bye = find_bye(imap);
    gboolean malformed = code == MAILIMAP_ERROR_PARSE || code == MAILIMAP_ERROR_MEMORY;
    session->usable = FALSE;
    if (failure && !bye)
        return error_set(error, ERROR_TEMPORARY, "%s: %s", doing, failure->message);
    /* A BYE or a malformed answer is temporary, except in a fetch, where one mail may cause it. */
    gboolean plain_no = !bye && !malformed && code != MAILIMAP_ERROR_PROTOCOL;
    if (is_temporary(imap) || (!plain_no && refusal != ERROR_REFUSED))
        refusal = ERROR_TEMPORARY;
    if (malformed && !bye)
        return error_set(error, refusal, "%s: the server's answer is not valid IMAP", doing);
    g_autofree char *response = quote_server(session, bye ? bye : imap->imap_response);
    const char *remedy = refusal == ERROR_DENIED      ? "; check user, auth and the password"
                         : refusal == ERROR_NO_INPUT  ? "; check the folder's name in the URL"
                         : refusal == ERROR_TEMPORARY ? "; try again later"
                                                      : "";
    return error_set(error, refusal, "%s: the server says \"%s\"%s", doing, response, remedy);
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
    return tls_start(session->imap->imap_stream, session->account->ca_file, error);
}

static gboolean connect_securely(ImapSession *session, GError **error)
{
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

static gboolean log_in(ImapSession *session, GError **error)
{
    const Account *account = session->account;
    if (session->imap->imap_state == MAILIMAP_STATE_AUTHENTICATED)
        return TRUE;
    int code = account->auth == AUTH_XOAUTH2
                   ? mailimap_oauth2_authenticate(session->imap, account->user, session->secret)
                   : mailimap_login(session->imap, account->user, session->secret);
    g_autofree char *doing = g_strdup_printf("cannot log in as %s", account->user);
    return code == MAILIMAP_NO_ERROR ||
           imap_session_fail(session, code, doing, ERROR_DENIED, error);
}

static gboolean examine(ImapSession *session, GError **error)
{
    int code = mailimap_examine(session->imap, session->url.encoded_folder);
    g_autofree char *doing = g_strdup_printf("cannot open the folder \"%s\"", session->url.folder);
    if (code != MAILIMAP_NO_ERROR)
        return imap_session_fail(session, code, doing, ERROR_NO_INPUT, error);
    const struct mailimap_selection_info *folder = session->imap->imap_selection_info;
    session->validity = folder->sel_uidvalidity;
    session->next_uid = folder->sel_uidnext;
    session->count = folder->sel_exists;
    return TRUE;
}

static void disconnect(ImapSession *session)
{
    if (!session->imap)
        return;
    if (session->usable)
        mailimap_logout(session->imap);
    /* Closing the stream first keeps mailimap_free from logging out and waiting for an answer. */
    g_clear_pointer(&session->imap->imap_stream, mailstream_close);
    g_clear_pointer(&session->imap, mailimap_free);
}

static gboolean connect_and_examine(ImapSession *session, GError **error)
{
    session->usable =
        connect_securely(session, error) && log_in(session, error) && examine(session, error);
    return session->usable;
}

ImapSession *imap_session_open(const Account *account, GError **error)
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
    session->secret = secret_read(account, error);
    if (!session->secret)
        return NULL;
    if (connect_and_examine(session, error))
        return g_steal_pointer(&session);
    g_prefix_error(error, "%s:%d: ", session->url.host, session->url.port);
    return NULL;
}

gboolean imap_session_reopen(ImapSession *session, GError **error)
{
    guint32 validity = session->validity;
    disconnect(session);
    return connect_and_examine(session, error) &&
           (session->validity == validity ||
            error_set(error, ERROR_TEMPORARY,
                      "the folder was renumbered while it was read; the next run starts afresh"));
}

void imap_session_free(ImapSession *session)
{
    disconnect(session);
    imap_url_clear(&session->url);
    g_free(session->secret);
    g_free(session);
}
