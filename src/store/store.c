#include "store/store.h"

#include "base/error.h"
#include "base/outfile.h"
#include "base/pattern.h"
#include "store/sql.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <stdint.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define LOCK_TRIES 20
#define LONG_TRANSACTION (G_USEC_PER_SEC / 2)

/* The operator may have made the store more private since these files were written. */
static void restrict_side_files(const Store *store)
{
    static Pattern side_file = PATTERN("^\\.(?:site|faults|v\\d+\\.bak)$");
    const char *real_path = sqlite3_db_filename(store->db, "main");
    struct stat database;
    if (stat(real_path, &database) != 0)
        return;
    for (const char **path = (const char *[]){real_path, store->path, NULL}; *path; path++) {
        g_autofree char *folder = g_path_get_dirname(*path), *base = g_path_get_basename(*path);
        g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
        for (const char *name; files && (name = g_dir_read_name(files));) {
            g_autofree char *file = g_build_filename(folder, name, NULL);
            if (g_str_has_prefix(name, base) && pattern_test(&side_file, name + strlen(base)))
                outfile_restrict(file, &database);
        }
    }
}

void store_close(Store *store)
{
    if (store->lock >= 0)
        restrict_side_files(store);
    g_hash_table_unref(store->statements);
    g_hash_table_unref(store->values);
    sqlite3_close(store->db); /* rolls back a dry run */
    if (store->lock >= 0)
        close(store->lock);
    libdeflate_free_compressor(store->compressor);
    libdeflate_free_decompressor(store->decompressor);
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
    const char *real_path = sqlite3_db_filename(store->db, "main");
    g_autofree char *path = g_strconcat(real_path, ".lock", NULL);
    int fd = open(path, O_RDONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, STORE_FILE_MODE);
    struct stat database;
    if (fd >= 0 && stat(real_path, &database) == 0) /* whoever may open the store may lock it */
        outfile_copy_access(fd, &database);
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
    if (store->depth == 1)
        store->began = g_get_monotonic_time();
}

gboolean store_is_overdue(const Store *store)
{
    return store->depth == 1 && g_get_monotonic_time() - store->began > LONG_TRANSACTION;
}

void store_let_others_write(const Store *store)
{
    if (store->path && !store->is_copy)
        g_usleep(3 * STORE_BUSY_POLL);
}

gboolean store_yield(Store *store, GError **error)
{
    if (!store->failure && store_is_overdue(store)) {
        sql_script(store, "COMMIT");
        store_let_others_write(store);
        sql_script(store, "BEGIN IMMEDIATE");
        store->began = g_get_monotonic_time();
    }
    return store_check(store, error);
}

void store_begin_reading(Store *store)
{
    sql_script(store, store->depth++ == 0 ? "BEGIN" : "SAVEPOINT inner");
}

void store_rollback(Store *store)
{
    g_hash_table_remove_all(store->values);
    /* This fails, harmlessly, where SQLite has already rolled back on its own. */
    sqlite3_exec(store->db, --store->depth == 0 ? "ROLLBACK" : "ROLLBACK TO inner; RELEASE inner",
                 NULL, NULL, NULL);
}

char *store_file_version(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 ? g_strdup_printf("%jd.%ld.%jd", (intmax_t)file.st_mtim.tv_sec,
                                                    file.st_mtim.tv_nsec, (intmax_t)file.st_size)
                                  : g_strdup("");
}

void store_check_unchanged(Store *store, struct sqlite3 *db)
{
    const char *file =
        sqlite3_db_readonly(db, "main") == 1 ? sqlite3_db_filename(db, "main") : NULL;
    const char *opened = sqlite3_uri_parameter(file, "version");
    if (!file || !opened)
        return;
    g_autofree char *present = store_file_version(file);
    if (g_str_equal(opened, present))
        return;
    g_clear_error(&store->failure);
    error_set(
        &store->failure, ERROR_TEMPORARY,
        "store %s changed while it was read; try again, or read it as a user who can write it",
        store->path);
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
    store_check_unchanged(store, store->db);
    if (!store->failure)
        return TRUE;
    /* Inside a transaction the failure stays, so that the rest of it cannot commit. */
    g_propagate_error(error, store->depth > 0 ? g_error_copy(store->failure)
                                              : g_steal_pointer(&store->failure));
    return FALSE;
}

gboolean store_has_failed(const Store *store)
{
    return store->failure != NULL;
}

gboolean store_verify(Store *store, GError **error)
{
    gboolean sound = sql_value(store, "SELECT quick_check = 'ok' FROM pragma_quick_check LIMIT 1",
                               NO_VALUES) != 0;
    return store_check(store, error) &&
           (sound ||
            error_set(error, ERROR_IO, "store %s is damaged; restore a backup", store->path));
}

gboolean store_backup(Store *store, const char *path, GError **error)
{
    struct stat database;
    if (stat(store->path, &database) != 0)
        return error_set(error, ERROR_IO, "store %s: %s", store->path, g_strerror(errno));
    database.st_mode &= STORE_FILE_MODE;
    g_autoptr(Outfile) copy = outfile_open_regular(path, &database, error);
    if (!copy)
        return FALSE;
    g_autofree char *absolute =
        g_canonicalize_filename(outfile_temporary_path(copy, "-journal"), NULL);
    sql_run(store, "VACUUM INTO ?", TEXT(absolute));
    if (store_check(store, error))
        return outfile_commit(copy, TRUE, error);
    g_prefix_error(error, "cannot back up to %s: ", path);
    return FALSE;
}

char *store_get(Store *store, const char *name)
{
    gpointer value = NULL;
    /* Outside a transaction, another process may change it at any time. */
    if (!store->depth || !g_hash_table_lookup_extended(store->values, name, NULL, &value)) {
        g_auto(Query) row = sql_query(store, "SELECT value FROM meta WHERE name = ?", TEXT(name));
        value = sql_next(&row) ? sql_text(&row, 0) : NULL;
        g_hash_table_insert(store->values, g_strdup(name), value);
    }
    return g_strdup(value);
}

gboolean store_has(Store *store, const char *name)
{
    g_autofree char *value = store_get(store, name);
    return value != NULL;
}

gint64 store_get_number(Store *store, const char *name)
{
    g_autofree char *value = store_get(store, name);
    return value ? g_ascii_strtoll(value, NULL, 10) : 0;
}

void store_set(Store *store, const char *name, const char *value)
{
    sql_run(store, "REPLACE INTO meta VALUES (?, ?)", TEXT(name), TEXT(value));
    g_hash_table_remove(store->values, name);
}

void store_set_number(Store *store, const char *name, gint64 number)
{
    g_autofree char *value = g_strdup_printf("%" G_GINT64_FORMAT, number);
    store_set(store, name, value);
}

void store_limit_cache(Store *store)
{
    sql_script(store, "PRAGMA cache_size = -2048");
}
