/* One archive file on a web server, read from where we last stopped. */
#pragma once

#include "source/polite.h"

/* Hands over what is new in the file, and keeps in the cursor's `group` how far that went. A .gz
 * and the text that it was made from may share a group. Fails as polite_get or mail_file_read
 * does; what arrived whole before that is kept. */
gboolean remote_file_read(Polite *polite, const char *url, const char *group, gint64 since,
                          GError **error);
