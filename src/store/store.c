#include "store/store.h"

#include "base/error.h"
#include "store/migration.h"
#include "store/schema.h"
#include "store/sql.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define BUSY_TIMEOUT_MS 20000
#define LOCK_TRIES 20
/* The store holds subscribers' addresses and the key that signs tokens. */
#define FILE_MODE 0660

static gboolean create_file(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    int fd = g_mkdir_with_parents(folder, 0777) == 0
                 ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, FILE_MODE)
                 : -1;
    if (fd < 0)
        return error_set(error, ERROR_IO, "store %s: cannot write it: %s", path, g_strerror(errno));
    close(fd);
    return TRUE;
}

/* Even a reader makes files beside a database in WAL mode. Where it cannot and no log is waiting
 * there, SQLite must be told to take the file as it is. */
static char *uri_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *log = g_strconcat(path, "-wal", NULL);
    gboolean frozen =
        (access(folder, W_OK) != 0 || access(path, W_OK) != 0) && access(log, F_OK) != 0;
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *escaped = g_uri_escape_string(absolute, "/", FALSE);
    return g_strconcat("file://", escaped, frozen ? "?mode=ro&immutable=1" : "", NULL);
}

static void finalize_statement(gpointer statement)
{
    sqlite3_finalize(statement);
}

Store *store_open(const char *path, StoreMode mode, GError **error)
{
    if (path && mode == STORE_WRITE && !create_file(path, error))
        return NULL;
    if (path && access(path, F_OK) != 0 && errno == ENOENT)
        path = NULL;
    g_autoptr(Store) store = g_new(Store, 1);
    *store = (Store){
        .path = g_strdup(path),
        .statements = g_hash_table_new_full(NULL, NULL, NULL, finalize_statement),
        .lock = -1,
        .rehearsal = mode == STORE_REHEARSAL,
    };
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); /* it takes a lock for each allocation */
    g_autofree char *uri = path ? uri_of(path) : g_strdup("");
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(uri, &store->db, flags | (path ? 0 : SQLITE_OPEN_CREATE), NULL) !=
        SQLITE_OK)
        sql_fail(store);
    else
        sqlite3_busy_timeout(store->db, BUSY_TIMEOUT_MS);
    sql_script(store, "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL;"
                      "PRAGMA cache_size = -8192");
    if (store->rehearsal && store_is_writable(store))
        store_begin(store);
    if (!migration_run(store, schema_steps, error))
        return NULL;
    return g_steal_pointer(&store);
}

void store_close(Store *store)
{
    g_hash_table_unref(store->statements);
    sqlite3_close(store->db); /* rolls back a rehearsal */
    if (store->lock >= 0)
        close(store->lock);
    g_clear_error(&store->failure);
    g_free(store->path);
    g_free(store);
}

gboolean store_exists(const Store *store)
{
    return store->path != NULL;
}

gboolean store_is_writable(const Store *store)
{
    return sqlite3_db_readonly(store->db, "main") == 0;
}

/* The CGI holds the lock for a moment to send a confirmation, which must not cost a run its turn.
 */
static gboolean take_lock(int fd)
{
    for (int tries = 1; flock(fd, LOCK_EX | LOCK_NB) != 0; tries++) {
        if (errno != EWOULDBLOCK || tries == LOCK_TRIES)
            return FALSE;
        g_usleep(G_USEC_PER_SEC / 10);
    }
    return TRUE;
}

gboolean store_lock(Store *store, GError **error)
{
    if (!store->path || store->lock >= 0)
        return TRUE;
    /* The real path, so that a run through a symbolic link meets the same lock. */
    g_autofree char *path = g_strconcat(sqlite3_db_filename(store->db, "main"), ".lock", NULL);
    int fd = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, FILE_MODE);
    if (fd >= 0 && take_lock(fd)) {
        store->lock = fd;
        return TRUE;
    }
    int cause = errno;
    if (fd >= 0)
        close(fd);
    if (cause == EWOULDBLOCK)
        return error_set(error, ERROR_TEMPORARY,
                         "store %s is locked by another run that is still at work; try again later",
                         store->path);
    return error_set(error, ERROR_IO, "cannot lock %s: %s", path, g_strerror(cause));
}

void store_begin(Store *store)
{
    sql_script(store, store->depth++ == 0 ? "BEGIN IMMEDIATE" : "SAVEPOINT inner");
}

void store_begin_reading(Store *store)
{
    sql_script(store, store->depth++ == 0 ? "BEGIN" : "SAVEPOINT inner");
}

void store_rollback(Store *store)
{
    /* This fails, harmlessly, where SQLite has already rolled back on its own. */
    sqlite3_exec(store->db, --store->depth == 0 ? "ROLLBACK" : "ROLLBACK TO inner; RELEASE inner",
                 NULL, NULL, NULL);
}

gboolean store_commit(Store *store, GError **error)
{
    sql_script(store, store->depth == 1 ? "COMMIT" : "RELEASE inner");
    if (store->failure)
        store_rollback(store);
    else
        store->depth--;
    return store_check(store, error);
}

gboolean store_check(Store *store, GError **error)
{
    if (!store->failure)
        return TRUE;
    /* Inside a transaction the failure stays, so that the rest of it cannot commit. */
    g_propagate_error(error, store->depth > 0 ? g_error_copy(store->failure)
                                              : g_steal_pointer(&store->failure));
    return FALSE;
}

gboolean store_verify(Store *store, GError **error)
{
    gboolean sound =
        sql_value(store, "SELECT quick_check = 'ok' FROM pragma_quick_check(1)", NO_VALUES) != 0;
    return store_check(store, error) &&
           (sound ||
            error_set(error, ERROR_IO, "store %s is damaged; restore a backup", store->path));
}

gboolean store_backup(Store *store, const char *path, GError **error)
{
    g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
    int fd = g_mkstemp_full(temporary, O_RDWR | O_CLOEXEC, FILE_MODE);
    if (fd < 0)
        return error_set(error, ERROR_IO, "cannot write %s: %s", path, g_strerror(errno));
    g_autofree char *absolute = g_canonicalize_filename(temporary, NULL);
    sql_run(store, "VACUUM INTO ?", TEXT(absolute));
    gboolean done = store_check(store, error);
    if (!done)
        g_prefix_error(error, "cannot back up to %s: ", path);
    else if (fsync(fd) != 0 || rename(temporary, path) != 0)
        done = error_set(error, ERROR_IO, "cannot write %s: %s", path, g_strerror(errno));
    close(fd);
    if (!done)
        unlink(temporary);
    return done;
}

char *store_get(Store *store, const char *name)
{
    g_auto(Query) query = sql_query(store, "SELECT value FROM meta WHERE name = ?", TEXT(name));
    return sql_next(&query) ? sql_text(&query, 0) : NULL;
}

void store_set(Store *store, const char *name, const char *value)
{
    sql_run(store, "REPLACE INTO meta VALUES (?, ?)", TEXT(name), TEXT(value));
}
