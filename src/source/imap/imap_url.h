/* imaps://HOST[:PORT][/FOLDER], or imap:// for STARTTLS. */
#pragma once

#include <glib.h>

typedef struct {
    gboolean starttls;
    char *host;
    int port;
    char *folder;         /* UTF-8 */
    char *encoded_folder; /* in IMAP's modified UTF-7 */
} ImapUrl;

/* Fails with ERROR_CONFIG. `url` must be cleared even then. */
gboolean imap_url_parse(const char *text, ImapUrl *url, GError **error);

void imap_url_clear(ImapUrl *url);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ImapUrl, imap_url_clear)
