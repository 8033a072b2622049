#include "store/migration.h"

#include "base/error.h"
#include "store/sql.h"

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

gboolean migration_run(Store *store, const char *const *steps, GError **error)
{
    int newest = (int)g_strv_length((char **)steps);
    store_begin_reading(store);
    int format = current_format(store);
    gboolean usable = check_owner(store, format, newest, error);
    if (!store_commit(store, usable ? error : NULL) || !usable)
        return FALSE;
    /* A backup comes back from VACUUM INTO without WAL mode, so this is not only for new files. */
    if (store->path && !store->rehearsal && store_is_writable(store))
        sql_script(store, "PRAGMA journal_mode = WAL");
    if (format == newest)
        return store_check(store, error);

    if (format > 0 && store->path && !store->rehearsal) {
        g_autofree char *backup = g_strdup_printf("%s.v%d.bak", store->path, format);
        if (!store_backup(store, backup, error))
            return FALSE;
    }
    store_begin(store);
    /* Another run may have been first. */
    for (format = current_format(store); format < newest; format++)
        sql_script(store, steps[format]);
    g_autofree char *stamp = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                             APPLICATION_ID, format);
    sql_script(store, stamp);
    return store_commit(store, error);
}
