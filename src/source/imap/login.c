#include "source/imap/login.h"

#include "base/error.h"
#include "base/pattern.h"
#include "base/text.h"
#include "build-config.h"
#include "config/secret.h"

#include <string.h>

#define LOGINS_MAX 10

/* Returns the capabilities in the last answer, or NULL if it lists none. */
static GStrv listed_capabilities(const ImapSession *session)
{
    static Pattern listed = PATTERN("(?im)(?:^\\* |\\[)CAPABILITY ([^]\\r\\n]*+)");
    g_autofree char *words = pattern_capture(&listed, session->imap->imap_stream_buffer->str, 1);
    return words ? g_strsplit(words, " ", -1) : NULL;
}

static gboolean offers(GStrv capabilities, const char *name)
{
    return capabilities && text_choice(name, (const char *const *)capabilities) >= 0;
}

/* Sends a command that we can do without, so that a plain refusal is no failure. */
static gboolean send_optional(ImapSession *session, const char *command, GError **error)
{
    int code = mailimap_custom_command(session->imap, command);
    GError *fault = NULL;
    if (code != MAILIMAP_NO_ERROR)
        imap_session_fail(session, code, "greeting the server", ERROR_TEMPORARY, &fault);
    if (session->state == SESSION_REFUSED && session->refusal.kind == IMAP_REFUSAL_PLAIN)
        g_clear_error(&fault);
    return error_propagate(error, fault);
}

static gboolean ask_capabilities(ImapSession *session, GStrv *capabilities, GError **error)
{
    *capabilities = listed_capabilities(session);
    if (!*capabilities && !send_optional(session, "CAPABILITY", error))
        return FALSE;
    *capabilities = *capabilities ? *capabilities : listed_capabilities(session);
    return TRUE;
}

static gboolean send_line(mailimap *imap, const char *line)
{
    return mailstream_write(imap->imap_stream, line, strlen(line)) >= 0 &&
           mailstream_write(imap->imap_stream, "\r\n", 2) >= 0 &&
           mailstream_flush(imap->imap_stream) >= 0 && mailimap_read_line(imap);
}

/* libetpan's own AUTHENTICATE needs Cyrus SASL's plug-ins, which may not be installed. */
static int authenticate_plain(ImapSession *session, const char *user)
{
    mailimap *imap = session->imap;
    g_autoptr(GString) message = g_string_new(NULL);
    g_string_append_len(g_string_append_c(message, '\0'), user, (gssize)strlen(user) + 1);
    g_string_append(message, session->secret);
    text_replace(&session->encoded_secret,
                 g_base64_encode((const guchar *)message->str, message->len));
    if (mailimap_send_current_tag(imap) != MAILIMAP_NO_ERROR ||
        !send_line(imap, "AUTHENTICATE PLAIN") ||
        (*imap->imap_stream_buffer->str == '+' && !send_line(imap, session->encoded_secret)))
        return MAILIMAP_ERROR_STREAM;
    struct mailimap_response *response = NULL;
    int code = mailimap_parse_response(imap, &response);
    if (code != MAILIMAP_NO_ERROR)
        return code;
    int status = response->rsp_resp_done->rsp_data.rsp_tagged->rsp_cond_state->rsp_type;
    mailimap_response_free(response);
    if (status != MAILIMAP_RESP_COND_STATE_OK)
        return MAILIMAP_ERROR_LOGIN;
    imap->imap_state = MAILIMAP_STATE_AUTHENTICATED;
    return MAILIMAP_NO_ERROR;
}

static gboolean authenticate(ImapSession *session, GStrv capabilities, GError **error)
{
    const char *user = session->account->user;
    int code = MAILIMAP_NO_ERROR;
    if (session->imap->imap_state == MAILIMAP_STATE_AUTHENTICATED)
        return TRUE;
    if (session->account->auth == AUTH_XOAUTH2)
        code = mailimap_oauth2_authenticate(session->imap, user, session->secret);
    else if (!offers(capabilities, "LOGINDISABLED"))
        code = mailimap_login(session->imap, user, session->secret);
    else if (offers(capabilities, "AUTH=PLAIN"))
        code = authenticate_plain(session, user);
    else
        return error_set(error, ERROR_DENIED,
                         "the server takes no passwords (LOGINDISABLED), so none was sent; %s",
                         offers(capabilities, "AUTH=XOAUTH2")
                             ? "set auth = xoauth2, and have password_command print a token"
                             : "ask its administrator to allow them");
    g_autofree char *doing = g_strdup_printf("cannot log in as %s", user);
    return code == MAILIMAP_NO_ERROR ||
           imap_session_fail(session, code, doing, ERROR_DENIED, error);
}

/* Some servers open no folder for a client that has not sent its ID. */
static gboolean authenticate_and_identify(ImapSession *session, GError **error)
{
    g_auto(GStrv) before = NULL;
    g_auto(GStrv) after = NULL;
    if (!ask_capabilities(session, &before, error) || !authenticate(session, before, error) ||
        (!offers(before, "ID") && !ask_capabilities(session, &after, error)))
        return FALSE;
    return (!offers(before, "ID") && !offers(after, "ID")) ||
           send_optional(session,
                         "ID (\"name\" \"" PACKAGE_NAME "\" \"version\" \"" PACKAGE_VERSION "\")",
                         error);
}

static gboolean examine(ImapSession *session, GError **error)
{
    int code = mailimap_examine(session->imap, session->url.encoded_folder);
    g_autofree char *doing = g_strdup_printf("cannot open the folder \"%s\"", session->url.folder);
    if (code != MAILIMAP_NO_ERROR)
        return imap_session_fail(session, code, doing, ERROR_NO_INPUT, error);
    const struct mailimap_selection_info *folder = session->imap->imap_selection_info;
    if (session->validity && session->validity != folder->sel_uidvalidity)
        return error_set(error, ERROR_TEMPORARY,
                         "the folder was renumbered while it was read; the next run starts afresh");
    session->validity = folder->sel_uidvalidity;
    session->next_uid = folder->sel_uidnext;
    session->count = folder->sel_exists;
    session->state = SESSION_READY;
    imap_refusal_clear(&session->refusal);
    return TRUE;
}

gboolean imap_login(ImapSession *session, GError **error)
{
    gboolean has_expired = session->refusal.kind == IMAP_REFUSAL_EXPIRED;
    imap_refusal_clear(&session->refusal);
    if (!session->secret || has_expired)
        text_replace(&session->secret, secret_read(session->account, error));
    if (!session->secret)
        return FALSE;
    session->logins++;
    if (imap_session_connect(session, error) && authenticate_and_identify(session, error) &&
        examine(session, error))
        return TRUE;
    g_prefix_error(error, "%s:%d: ", session->url.host, session->url.port);
    return FALSE;
}

gboolean imap_login_recover(ImapSession *session, const GError *fault, GError **error)
{
    if (!g_error_matches(fault, BOTDIGEST_ERROR, ERROR_REFUSED))
        return error_propagate(error, g_error_copy(fault));
    g_autoptr(GError) refusal = NULL;
    int code = session->state == SESSION_REFUSED ? mailimap_noop(session->imap) : -1;
    if (code == MAILIMAP_NO_ERROR) {
        session->state = SESSION_READY;
        return TRUE;
    }
    if (session->state == SESSION_REFUSED)
        imap_session_fail(session, code, "fetching mail", ERROR_TEMPORARY, &refusal);
    if (session->refusal.kind == IMAP_REFUSAL_THROTTLED)
        return error_propagate(error, g_steal_pointer(&refusal));
    if (session->logins < LOGINS_MAX)
        return imap_login(session, error);
    return error_set(error, ERROR_TEMPORARY,
                     "the server has ended %d sessions at mails that it cannot read; see its log. "
                     "The next run goes on from here",
                     LOGINS_MAX);
}
