/* Keeps addresses, keys and passwords out of a folder that is published. */
#pragma once

#include "config/config.h"

/* Fails with ERROR_CONFIG if `path` lies in the folder `site`, by any name. Neither has to exist,
 * and either may be NULL. `role` says what `path` is. */
gboolean private_files_check_one(const char *path, const char *role, const char *site,
                                 GError **error);

/* The same for the store, the config, the password files and the command mailbox. */
gboolean private_files_check(const Config *config, const char *site, GError **error);
