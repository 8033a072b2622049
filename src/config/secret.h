/* Passwords and tokens. No message here or elsewhere may hold one. */
#pragma once

#include "config/config.h"

/* The account's password or token: the first line of its file or of its command's output.
 * Fails with ERROR_CONFIG if there is none or anyone may read the file, and with ERROR_TEMPORARY
 * if the command fails. */
char *secret_read(const Account *account, GError **error);

/* Whether any user may read this file. */
gboolean secret_file_is_public(const char *path);
