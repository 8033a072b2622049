/* One archive file on a web server, read from where we last stopped. */
#pragma once

#include "source/archive/client.h"

/* Gives the sink the new mail in the file, and records the position in the cursor's `group`. A .gz
 * and the text that it was made from may share a group. Fails as archive_client_get or
 * mail_file_read does. Mail that arrived whole before a failure is kept. */
gboolean remote_file_read(ArchiveClient *client, const char *url, const char *group, gint64 since,
                          GError **error);
