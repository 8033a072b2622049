/* The SQLite database that holds everything.
 *
 * The first statement that fails sets a GError in the store. Later statements do nothing, and
 * queries return no rows, until store_commit or store_check returns that error. The other functions
 * of this folder therefore take no GError. Do not act on their results outside the store until one
 * of those two has succeeded. */
#pragma once

#include <glib.h>

typedef struct Store Store;

void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

gboolean store_exists(const Store *store);
gboolean store_is_writable(const Store *store);

/* Keeps other runs out until the store is closed. Fails with ERROR_TEMPORARY if one is at work.
 * Short transactions, such as a subscription, need no lock. */
gboolean store_lock(Store *store, GError **error);

/* Transactions nest. Never wait for the network inside one. */
void store_begin(Store *store);

/* Call this in long work, wherever the work so far may be committed. Twice a second it commits,
 * lets waiting writers in, and begins again. The transaction is open afterwards in any case. */
gboolean store_yield(Store *store, GError **error);

/* The two halves of that, for work that must start afresh after each commit. */
gboolean store_is_overdue(const Store *store);
void store_let_others_write(const Store *store);

/* Begins a read-only transaction, which blocks nobody. End it with store_commit. */
void store_begin_reading(Store *store);

/* Commits; or, if any statement failed, rolls back and says why. */
gboolean store_commit(Store *store, GError **error);
void store_rollback(Store *store);

/* Whether every statement so far has worked. */
gboolean store_check(Store *store, GError **error);

/* Whether a statement has failed. Unlike store_check, this leaves the error in the store. */
gboolean store_has_failed(const Store *store);

/* Has SQLite examine the whole file. */
gboolean store_verify(Store *store, GError **error);

/* A text that changes whenever the file is written. */
char *store_file_version(const char *path);

/* A connection that takes its file as immutable has that text as its URI parameter "version". If
 * the file has changed since, neither its rows nor its errors are true, and this fails the store
 * with ERROR_TEMPORARY. store_check calls it. */
struct sqlite3;
void store_check_unchanged(Store *store, struct sqlite3 *db);

/* Writes a consistent copy that is at least as private as the store, while other runs go on. */
gboolean store_backup(Store *store, const char *path, GError **error);

/* Small values by name. NULL if unset. "token_key" is the secret that signs tokens. */
char *store_get(Store *store, const char *name);
gboolean store_has(Store *store, const char *name);
void store_set(Store *store, const char *name, const char *value);

/* The same for a number. 0 if unset. */
gint64 store_get_number(Store *store, const char *name);
void store_set_number(Store *store, const char *name, gint64 number);

/* Shrinks SQLite's cache. An export reads more than any cache holds, so a large one only takes
 * memory. */
void store_limit_cache(Store *store);
