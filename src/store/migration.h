/* Brings a store to the newest format. */
#pragma once

#include "store/store.h"

/* Takes those of `steps` that are missing, in one transaction, after a backup to PATH.vN.bak.
 * Refuses a newer format and another program's database. */
gboolean migration_run(Store *store, const char *const *steps, GError **error);
