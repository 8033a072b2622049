/* Opens a store, and brings it to the newest format. */
#pragma once

#include "store/store.h"

typedef enum {
    STORE_WRITE,   /* creates or migrates the file */
    STORE_READ,    /* migrates the file, or a temporary copy if it is read-only; creates none */
    STORE_DRY_RUN, /* as STORE_READ, but nothing that is written or migrated reaches the file */
} StoreMode;

/* A NULL `path`, or a missing file that is not created, gives a temporary store. Fails with
 * ERROR_IO, or ERROR_CONFIG for a file that a newer release wrote. */
Store *store_open(const char *path, StoreMode mode, GError **error);

/* Goes on with a temporary copy, so that nothing written from now on reaches the file. Call it
 * outside a transaction. */
void store_switch_to_copy(Store *store);

/* Runs those of `steps` that the store lacks, in one transaction, after a backup to PATH.vN.bak.
 * Refuses a newer format and another program's database. */
gboolean store_migrate(Store *store, const char *const *steps, GError **error);
