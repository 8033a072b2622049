#include "store/open.h"

#include "base/error.h"
#include "base/outfile.h"
#include "store/schema.h"
#include "store/sql.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <unistd.h>

#define BUSY_TIMEOUT (20UL * G_USEC_PER_SEC)
#define SETTINGS "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA cache_size = -8192"
#define FASTEST_PACKING 1
#define APPLICATION_ID 0x62646774 /* "bdgt" */

static int current_format(Store *store)
{
    return (int)sql_value(store, "PRAGMA user_version", NO_VALUES);
}

static gboolean check_owner(Store *store, int format, int newest, GError **error)
{
    gboolean ours = sql_value(store, "PRAGMA application_id", NO_VALUES) == APPLICATION_ID;
    gboolean empty =
        !ours && sql_value(store, "SELECT count(*) FROM sqlite_master", NO_VALUES) == 0;
    if (!store_check(store, error))
        return FALSE;
    if (format > newest)
        return error_set(error, ERROR_CONFIG,
                         "store %s has schema version %d, newer than this botdigest's %d; upgrade "
                         "botdigest, or restore a backup",
                         store->path, format, newest);
    if ((ours && format > 0) || (empty && format == 0))
        return TRUE;
    return error_set(error, ERROR_CONFIG, "%s is another program's database; choose another path",
                     store->path);
}

gboolean store_migrate(Store *store, const char *const *steps, GError **error)
{
    int newest = (int)g_strv_length((char **)steps);
    store_begin_reading(store);
    int format = current_format(store);
    gboolean usable = check_owner(store, format, newest, error);
    if (!store_commit(store, usable ? error : NULL) || !usable)
        return FALSE;
    /* A backup comes back from VACUUM INTO without WAL mode, so this is not only for new files. */
    gboolean changes_file = store->path && !store->dry_run && !store->is_copy;
    if (changes_file && store_is_writable(store))
        sql_script(store, "PRAGMA journal_mode = WAL");
    if (format == newest)
        return store_check(store, error);

    if (format > 0 && changes_file) {
        g_autofree char *backup =
            g_strdup_printf("%s.v%d.bak", sqlite3_db_filename(store->db, "main"), format);
        if (!store_backup(store, backup, error))
            return FALSE;
    }
    /* Dropping a table to rebuild it must not delete the rows that refer to it. */
    sql_script(store, "PRAGMA foreign_keys = OFF");
    store_begin(store);
    /* Another run may have been first. */
    for (format = current_format(store); format < newest; format = format ? format + 1 : newest)
        sql_script(store, steps[format]);
    g_autofree char *stamp = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                             APPLICATION_ID, format);
    sql_script(store, stamp);
    gboolean migrated = store_commit(store, error);
    sql_script(store, "PRAGMA foreign_keys = ON");
    return migrated;
}

static gboolean create_file(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    int fd = g_mkdir_with_parents(folder, 0777) == 0
                 ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, STORE_FILE_MODE)
                 : -1;
    if (fd < 0)
        return error_set(error, ERROR_IO, "store %s: cannot write it: %s", path, g_strerror(errno));
    close(fd);
    return TRUE;
}

static gboolean can_write(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return access(folder, W_OK) == 0 && access(path, W_OK) == 0;
}

/* SQLite's own handler backs off so far that it would miss the pause of store_yield. */
static int wait_for_writer(G_GNUC_UNUSED void *data, int tries)
{
    g_usleep(STORE_BUSY_POLL);
    return tries * STORE_BUSY_POLL < BUSY_TIMEOUT;
}

/* While any connection holds this lock, a writer that ends leaves its log beside the file. */
static void lock_shared(sqlite3 *db)
{
    sqlite3_file *file = NULL;
    sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file);
    for (int tries = 0; file && file->pMethods &&
                        file->pMethods->xLock(file, SQLITE_LOCK_SHARED) == SQLITE_BUSY &&
                        wait_for_writer(NULL, tries);)
        tries++;
}

/* Even a reader makes files beside a database in WAL mode. Where it cannot and no log is waiting
 * there, SQLite must be told to take the file as it is. The lock then keeps short writers from
 * changing the file, and store_check notices a long one. */
static int open_read_only(const char *path, sqlite3 **db)
{
    const int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    sqlite3 *first = NULL; /* keeps the log from vanishing until `db` has the lock */
    if (sqlite3_open_v2(path, &first, flags, NULL) == SQLITE_OK)
        lock_shared(first);
    g_autofree char *version = store_file_version(path);
    g_autofree char *log_path = g_strconcat(path, "-wal", NULL);
    struct stat log;
    gboolean has_log = stat(log_path, &log) == 0 && log.st_size > 0;
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    g_autofree char *uri =
        g_strconcat("file://", escaped, has_log ? NULL : "?immutable=1&version=", version, NULL);
    int result = sqlite3_open_v2(uri, db, flags, NULL);
    if (result == SQLITE_OK)
        lock_shared(*db);
    sqlite3_close(first);
    return result;
}

static void finalize_statement(gpointer statement)
{
    sqlite3_finalize(statement);
}

void store_switch_to_copy(Store *store)
{
    if (!store->path || store->is_copy)
        return;
    sqlite3 *file = store->db;
    g_hash_table_remove_all(store->statements);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    sqlite3_open_v2("", &store->db, flags, NULL);
    sqlite3_backup *backup = sqlite3_backup_init(store->db, "main", file, "main");
    if (backup)
        sqlite3_backup_step(backup, -1);
    if (!backup || sqlite3_backup_finish(backup) != SQLITE_OK)
        sql_fail(store);
    store_check_unchanged(store, file);
    sqlite3_close(file);
    store->is_copy = TRUE;
    sql_script(store, SETTINGS);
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
        .values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .compressor = libdeflate_alloc_compressor(FASTEST_PACKING),
        .decompressor = libdeflate_alloc_decompressor(),
        .lock = -1,
        .dry_run = mode == STORE_DRY_RUN,
    };
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); /* it takes a lock for each allocation */
    /* Otherwise each temporary table of a query begins by allocating twenty pages. */
    sqlite3_config(SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);
    g_autofree char *real_path = path ? outfile_resolve(path) : NULL;
    gboolean read_only = path && !can_write(real_path);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (path ? 0 : SQLITE_OPEN_CREATE);
    if ((read_only ? open_read_only(real_path, &store->db)
                   : sqlite3_open_v2(path ? real_path : "", &store->db, flags, NULL)) != SQLITE_OK)
        sql_fail(store);
    else
        sqlite3_busy_handler(store->db, wait_for_writer, NULL);
    if (path && mode != STORE_WRITE && (store->dry_run || read_only) &&
        current_format(store) < (int)g_strv_length((char **)schema_steps) && !store->failure)
        store_switch_to_copy(store);
    sql_script(store, SETTINGS);
    if (!store_migrate(store, schema_steps, error))
        return NULL;
    if (store->dry_run && store_is_writable(store))
        store_begin(store);
    return g_steal_pointer(&store);
}
