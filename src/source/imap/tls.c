#include "source/imap/tls.h"

#include "base/error.h"
#include "base/limits.h"

#include <errno.h>
#include <gnutls/gnutls.h>
#include <gnutls/x509.h>
#include <libetpan/mailstream_low.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

#define STREAM_BUFFER_BYTES (4 * KIB) /* libetpan moves what is left of it after every line */
#define ANSWER_MAX_BYTES (2 * LIMIT_MAIL_BYTES)

typedef struct addrinfo AddressInfo;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AddressInfo, freeaddrinfo)

typedef struct {
    int socket;
    char *host;
    int timeout;
    gnutls_session_t tls; /* NULL until TLS starts */
    gnutls_certificate_credentials_t authorities;
    gnutls_typed_vdata_st expected[2];
    gsize answer_bytes; /* received since the last write */
    GError *failure;
} TlsStream;

static gboolean fail_timeout(const TlsStream *connection, GError **error)
{
    return error_set(error, ERROR_TEMPORARY,
                     "timed out after %d s of silence; try again later, or raise timeout",
                     connection->timeout);
}

/* Checks the result of a read or a write. On failure, records the reason and returns -1. */
static ssize_t check_transfer(TlsStream *connection, ssize_t count)
{
    if (count > 0)
        return count;
    if (connection->tls ? count == GNUTLS_E_AGAIN || count == GNUTLS_E_TIMEDOUT
                        : count < 0 && errno == EAGAIN)
        fail_timeout(connection, &connection->failure);
    else
        error_set(&connection->failure, ERROR_TEMPORARY,
                  "the connection was lost; try again later");
    return -1;
}

static ssize_t receive(TlsStream *connection, void *into, size_t room)
{
    if (!connection->tls)
        return TEMP_FAILURE_RETRY(recv(connection->socket, into, room, 0));
    /* GnuTLS also says "again" after one of its own messages, such as a session ticket. */
    gint64 deadline = g_get_monotonic_time() + (gint64)connection->timeout * G_USEC_PER_SEC;
    ssize_t count;
    do {
        errno = 0;
        count = gnutls_record_recv(connection->tls, into, room);
    } while ((count == GNUTLS_E_AGAIN || count == GNUTLS_E_INTERRUPTED) && errno != EAGAIN &&
             g_get_monotonic_time() < deadline);
    return count;
}

static ssize_t on_read(mailstream_low *low, void *into, size_t room)
{
    TlsStream *connection = low->data;
    if (!connection->failure && connection->answer_bytes > ANSWER_MAX_BYTES)
        error_set(&connection->failure, ERROR_TEMPORARY,
                  "an answer is larger than the limit of %zu MiB", ANSWER_MAX_BYTES / MIB);
    ssize_t count =
        connection->failure ? -1 : check_transfer(connection, receive(connection, into, room));
    connection->answer_bytes += MAX(count, 0);
    return count;
}

static ssize_t on_write(mailstream_low *low, const void *bytes, size_t length)
{
    TlsStream *connection = low->data;
    connection->answer_bytes = 0;
    if (connection->failure)
        return -1;
    return check_transfer(connection, connection->tls
                                          ? gnutls_record_send(connection->tls, bytes, length)
                                          : send(connection->socket, bytes, length, MSG_NOSIGNAL));
}

static int on_close(mailstream_low *low)
{
    return close(((TlsStream *)low->data)->socket);
}

static void on_free(mailstream_low *low)
{
    TlsStream *connection = low->data;
    g_clear_pointer(&connection->tls, gnutls_deinit);
    g_clear_pointer(&connection->authorities, gnutls_certificate_free_credentials);
    g_clear_error(&connection->failure);
    g_free(connection->host);
    g_free(connection);
    free(low);
}

/* Returns the socket, or -1 with errno set. The send timeout also limits connect. */
static int connect_to(const AddressInfo *address, gint64 timeout)
{
    const struct timeval limit = {.tv_sec = timeout};
    const int yes = 1;
    int opened = socket(address->ai_family, address->ai_socktype | SOCK_CLOEXEC, 0);
    if (opened < 0 || (setsockopt(opened, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit) == 0 &&
                       setsockopt(opened, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit) == 0 &&
                       setsockopt(opened, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes) == 0 &&
                       connect(opened, address->ai_addr, address->ai_addrlen) == 0))
        return opened;
    int cause = errno == EINPROGRESS ? ETIMEDOUT : errno;
    close(opened);
    errno = cause;
    return -1;
}

mailstream *tls_connect(const char *host, int port, gint64 timeout, GError **error)
{
    static mailstream_low_driver driver = {.mailstream_read = on_read,
                                           .mailstream_write = on_write,
                                           .mailstream_close = on_close,
                                           .mailstream_free = on_free};
    const AddressInfo hints = {.ai_socktype = SOCK_STREAM};
    g_autofree char *service = g_strdup_printf("%d", port);
    g_autoptr(AddressInfo) addresses = NULL;
    int code = getaddrinfo(host, service, &hints, &addresses), opened = -1;
    for (const AddressInfo *each = addresses; each && opened < 0; each = each->ai_next)
        opened = connect_to(each, timeout);
    if (opened < 0) {
        error_set(error, ERROR_TEMPORARY, "cannot connect: %s; check the URL and the network",
                  code ? gai_strerror(code) : g_strerror(errno));
        return NULL;
    }
    TlsStream *connection = g_new(TlsStream, 1);
    *connection = (TlsStream){opened, g_strdup(host), .timeout = (int)timeout};
    return mailstream_new(mailstream_low_new(connection, &driver), STREAM_BUFFER_BYTES);
}

static gboolean load_authorities(TlsStream *connection, const char *ca_file, GError **error)
{
    int count = gnutls_certificate_allocate_credentials(&connection->authorities);
    if (count == GNUTLS_E_SUCCESS)
        count = ca_file ? gnutls_certificate_set_x509_trust_file(connection->authorities, ca_file,
                                                                 GNUTLS_X509_FMT_PEM)
                        : gnutls_certificate_set_x509_system_trust(connection->authorities);
    if (count > 0 || !ca_file) /* with no authorities, every certificate is refused */
        return TRUE;
    return error_set(error, ERROR_CONFIG, "ca_file %s %s; name a readable file in PEM form",
                     ca_file,
                     count == GNUTLS_E_FILE_ERROR ? "cannot be read" : "holds no certificate");
}

static gboolean fail_handshake(const TlsStream *connection, int code, GError **error)
{
    if (code == GNUTLS_E_TIMEDOUT || code == GNUTLS_E_AGAIN)
        return fail_timeout(connection, error);
    if (code != GNUTLS_E_CERTIFICATE_VERIFICATION_ERROR)
        return error_set(error, ERROR_TEMPORARY,
                         "TLS failed (%s); try again later, and check that the port suits the "
                         "scheme: imaps:// is 993 and imap:// is 143 as a rule",
                         gnutls_strerror(code));
    gnutls_datum_t reasons = {0};
    gnutls_certificate_verification_status_print(
        gnutls_session_get_verify_cert_status(connection->tls), GNUTLS_CRT_X509, &reasons, 0);
    error_set(error, ERROR_DENIED,
              "the certificate is refused, so no password was sent (%s); check the host name, "
              "or for a private authority set ca_file",
              reasons.data ? g_strchomp((char *)reasons.data) : gnutls_strerror(code));
    gnutls_free(reasons.data);
    return FALSE;
}

static int handshake(TlsStream *connection)
{
    int code = gnutls_init(&connection->tls, GNUTLS_CLIENT | GNUTLS_NO_SIGNAL);
    if (code == GNUTLS_E_SUCCESS)
        code = gnutls_set_default_priority(connection->tls);
    if (code == GNUTLS_E_SUCCESS)
        code = gnutls_credentials_set(connection->tls, GNUTLS_CRD_CERTIFICATE,
                                      connection->authorities);
    if (code == GNUTLS_E_SUCCESS && !g_hostname_is_ip_address(connection->host))
        code = gnutls_server_name_set(connection->tls, GNUTLS_NAME_DNS, connection->host,
                                      strlen(connection->host));
    if (code != GNUTLS_E_SUCCESS)
        return code;
    /* GnuTLS matches a host name that is an address against the certificate's addresses. */
    connection->expected[0] =
        (gnutls_typed_vdata_st){GNUTLS_DT_DNS_HOSTNAME, (guchar *)connection->host, 0};
    connection->expected[1] =
        (gnutls_typed_vdata_st){GNUTLS_DT_KEY_PURPOSE_OID, (guchar *)GNUTLS_KP_TLS_WWW_SERVER, 0};
    gnutls_session_set_verify_cert2(connection->tls, connection->expected,
                                    G_N_ELEMENTS(connection->expected), 0);
    gnutls_transport_set_int(connection->tls, connection->socket);
    gnutls_handshake_set_timeout(connection->tls, connection->timeout * 1000);
    do
        code = gnutls_handshake(connection->tls);
    while (code == GNUTLS_E_INTERRUPTED || code == GNUTLS_E_WARNING_ALERT_RECEIVED);
    return code;
}

static gboolean negotiate(TlsStream *connection, const char *ca_file, GError **error)
{
    if (!load_authorities(connection, ca_file, error))
        return FALSE;
    int code = handshake(connection);
    return code == GNUTLS_E_SUCCESS || fail_handshake(connection, code, error);
}

gboolean tls_start(mailstream *stream, const char *ca_file, GError **error)
{
    TlsStream *connection = stream->low->data;
    /* Unencrypted bytes left in the buffer would later be read as the verified server's. */
    if (stream->read_buffer_len > 0)
        error_set(&connection->failure, ERROR_DENIED,
                  "unencrypted data followed the answer to STARTTLS, so no password was sent; "
                  "use imaps://");
    else if (negotiate(connection, ca_file, &connection->failure))
        return TRUE;
    return error_propagate(error, g_error_copy(connection->failure));
}

const GError *tls_failure(const mailstream *stream)
{
    return ((const TlsStream *)stream->low->data)->failure;
}
