/* One archive file on a web server, read from where we last stopped. */
#pragma once

#include "source/archive/client.h"

/* Hands over what is new in the file, and keeps in the cursor's `group` how far that went. A .gz
 * and the text that it was made from may share a group. Fails as archive_client_get or
 * mail_file_read does; what arrived whole before that is kept. */
gboolean remote_file_read(ArchiveClient *client, const char *url, const char *group, gint64 since,
                          GError **error);
