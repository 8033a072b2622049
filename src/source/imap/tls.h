/* The connection that libetpan uses. Its own stream checks no certificate, can loop for ever when
 * the server hangs up, prints to stderr, and does not say what went wrong. */
#pragma once

#include <glib.h>
#include <libetpan/mailstream.h>

/* Connects without encryption. No wait on the stream takes more than `timeout` seconds. Fails with
 * ERROR_TEMPORARY. */
mailstream *tls_connect(const char *host, int port, gint64 timeout, GError **error);

/* Starts TLS, and checks the chain and the host's name or address against `ca_file` (NULL: the
 * system's authorities). Fails with ERROR_DENIED, ERROR_CONFIG or ERROR_TEMPORARY. */
gboolean tls_start(mailstream *stream, const char *ca_file, GError **error);

/* Returns why the stream failed, or NULL. After a failure, every read and write fails at once. The
 * result is borrowed. */
const GError *tls_failure(const mailstream *stream);
