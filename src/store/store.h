/* The SQLite database that holds everything.
 *
 * Errors stick: once a statement has failed, later ones do nothing and queries give no rows, until
 * store_commit or store_check reports the failure. So the functions of this folder take no GError,
 * and what they return must not be acted on outside the store before one of those two passed. */
#pragma once

#include <glib.h>

typedef struct Store Store;

typedef enum {
    STORE_WRITE,     /* creates or migrates the file */
    STORE_READ,      /* migrates if it can; a missing file is an empty store and is not created */
    STORE_REHEARSAL, /* as STORE_READ, but writing is allowed and all of it is undone */
} StoreMode;

/* A NULL `path` gives a temporary store. Fails with ERROR_IO, or ERROR_CONFIG for a file that a
 * newer release wrote. */
Store *store_open(const char *path, StoreMode mode, GError **error);
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

gboolean store_exists(const Store *store);
gboolean store_is_writable(const Store *store);

/* Keeps other runs out until the store is closed. Fails with ERROR_TEMPORARY if one is at work.
 * Short transactions, such as a subscription, need no lock. */
gboolean store_lock(Store *store, GError **error);

/* Transactions nest. Never wait for the network inside one. */
void store_begin(Store *store);

/* A consistent view for reading, which holds nobody up. End it with store_commit. */
void store_begin_reading(Store *store);

/* Commits; or, if any statement failed, rolls back and says why. */
gboolean store_commit(Store *store, GError **error);
void store_rollback(Store *store);

/* Whether every statement so far has worked. */
gboolean store_check(Store *store, GError **error);

/* Has SQLite examine the whole file. */
gboolean store_verify(Store *store, GError **error);

/* Writes a consistent copy, while other runs go on. */
gboolean store_backup(Store *store, const char *path, GError **error);

/* Small values by name. NULL if unset. "token_key" is the secret that signs tokens. */
char *store_get(Store *store, const char *name);
void store_set(Store *store, const char *name, const char *value);
