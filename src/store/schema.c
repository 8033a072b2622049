#include "store/schema.h"

#include "base/error.h"
#include "store/sql.h"

#include "store/buildbot_tables.h"
#include "store/self_service_tables.h"
#include "store/site_tables.h"

#define APPLICATION_ID 0x62646774 /* "bdgt" */

/* Times are seconds since 1970; lists are lines. docs/formats.md describes the tables. */
// clang-format off
const char *const schema_steps[] = {
    "CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;"
    "INSERT INTO meta VALUES ('token_key', lower(hex(randomblob(32))));"

    "CREATE TABLE sources (name TEXT PRIMARY KEY, url TEXT NOT NULL, cursor TEXT,"
    " first_try INTEGER NOT NULL, last_read INTEGER, last_report INTEGER, problem TEXT);"

    "CREATE TABLE reports (serial INTEGER PRIMARY KEY AUTOINCREMENT,"
    " master TEXT NOT NULL, builder TEXT NOT NULL, number INTEGER NOT NULL, time INTEGER NOT NULL,"
    " url TEXT, worker TEXT, project TEXT, step TEXT, from_list INTEGER,"
    " pr INTEGER, pr_url TEXT, title TEXT, tags TEXT, log_url TEXT,"
    " UNIQUE (master, builder, number));"
    "CREATE INDEX reports_by_time ON reports (time);"
    "CREATE INDEX reports_by_pr ON reports (pr, time);"

    "CREATE TABLE report_mails (report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,"
    " from_list INTEGER NOT NULL, quality INTEGER NOT NULL, log_bytes INTEGER NOT NULL,"
    " mail BLOB NOT NULL,"
    " PRIMARY KEY (report, from_list));"

    "CREATE TABLE copies (report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,"
    " mail_key TEXT NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (report, mail_key)) WITHOUT ROWID;"
    "CREATE INDEX copies_by_key ON copies (mail_key);"

    "CREATE TABLE people (report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,"
    " blamed INTEGER NOT NULL, position INTEGER NOT NULL, name TEXT, address TEXT,"
    " PRIMARY KEY (report, blamed, position)) WITHOUT ROWID;"

    "CREATE TABLE causes (report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,"
    " position INTEGER NOT NULL, time INTEGER NOT NULL, id TEXT NOT NULL, kind TEXT NOT NULL,"
    " summary TEXT NOT NULL, test TEXT, file TEXT, line INTEGER, test_file TEXT, excerpt TEXT,"
    " reproduce TEXT, step TEXT, generic INTEGER NOT NULL, PRIMARY KEY (report, position));"
    "CREATE INDEX causes_by_id ON causes (id, time, report);"

    "CREATE TABLE former_ids (report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,"
    " id TEXT NOT NULL, PRIMARY KEY (report, id)) WITHOUT ROWID;"

    "CREATE TABLE set_aside (serial INTEGER PRIMARY KEY AUTOINCREMENT,"
    " mail_key TEXT NOT NULL UNIQUE, time INTEGER NOT NULL, subject TEXT NOT NULL,"
    " problem TEXT NOT NULL, source TEXT, lossy INTEGER NOT NULL, mail BLOB NOT NULL);"
    "CREATE INDEX set_aside_by_time ON set_aside (time);"

    "CREATE TABLE pull_facts (pr INTEGER NOT NULL, origin INTEGER NOT NULL, time INTEGER NOT NULL,"
    " lossy INTEGER NOT NULL, name TEXT, login TEXT, address TEXT, message TEXT, files TEXT,"
    " PRIMARY KEY (pr, origin));"

    "CREATE TABLE commits (sha TEXT PRIMARY KEY, pr INTEGER NOT NULL, time INTEGER NOT NULL,"
    " lossy INTEGER NOT NULL, author TEXT, title TEXT NOT NULL, message TEXT NOT NULL, files TEXT);"
    "CREATE INDEX commits_by_pr ON commits (pr);"

    "CREATE TABLE mentions (key TEXT NOT NULL,"
    " sha TEXT NOT NULL REFERENCES commits ON DELETE CASCADE, PRIMARY KEY (key, sha)) WITHOUT ROWID;"
    "CREATE INDEX mentions_by_sha ON mentions (sha);"

    "CREATE TABLE recipients (id INTEGER PRIMARY KEY AUTOINCREMENT, address TEXT NOT NULL,"
    " is_list INTEGER NOT NULL, format TEXT, every TEXT, at TEXT, timezone TEXT, suspended TEXT,"
    " last_cutoff INTEGER NOT NULL, last_sent INTEGER, seen_report INTEGER NOT NULL DEFAULT 0,"
    " seen_set_aside INTEGER NOT NULL DEFAULT 0, last_rule INTEGER NOT NULL DEFAULT 0,"
    " UNIQUE (address, is_list));"

    "CREATE TABLE rules (recipient INTEGER NOT NULL REFERENCES recipients ON DELETE CASCADE,"
    " number INTEGER NOT NULL, filter TEXT NOT NULL, floor INTEGER NOT NULL,"
    " PRIMARY KEY (recipient, number)) WITHOUT ROWID;"

    "CREATE TABLE carried (recipient INTEGER NOT NULL REFERENCES recipients ON DELETE CASCADE,"
    " report INTEGER NOT NULL, time INTEGER NOT NULL, PRIMARY KEY (recipient, report)) WITHOUT ROWID;"

    "CREATE TABLE watched (recipient INTEGER NOT NULL REFERENCES recipients ON DELETE CASCADE,"
    " pr INTEGER NOT NULL, time INTEGER NOT NULL, PRIMARY KEY (recipient, pr)) WITHOUT ROWID;"

    "CREATE TABLE outbox (id INTEGER PRIMARY KEY AUTOINCREMENT,"
    " recipient INTEGER REFERENCES recipients ON DELETE CASCADE, address TEXT NOT NULL,"
    " message_id TEXT NOT NULL, made INTEGER NOT NULL, next_try INTEGER NOT NULL,"
    " attempts INTEGER NOT NULL DEFAULT 0, doubts INTEGER NOT NULL DEFAULT 0,"
    " refused INTEGER NOT NULL DEFAULT 0, problem TEXT);"
    "CREATE INDEX outbox_by_recipient ON outbox (recipient);"

    "CREATE TABLE outbox_mails (id INTEGER PRIMARY KEY REFERENCES outbox ON DELETE CASCADE,"
    " mail TEXT NOT NULL);"

    "CREATE TABLE sent (message_id TEXT PRIMARY KEY, address TEXT NOT NULL, time INTEGER NOT NULL,"
    " in_doubt INTEGER NOT NULL) WITHOUT ROWID;"
    "CREATE INDEX sent_by_time ON sent (time);"

    "CREATE TABLE recoveries (report INTEGER PRIMARY KEY REFERENCES reports ON DELETE CASCADE,"
    " state TEXT NOT NULL, url TEXT, time INTEGER NOT NULL, next_passed INTEGER NOT NULL);"

    "CREATE TABLE full_logs (report INTEGER PRIMARY KEY REFERENCES reports ON DELETE CASCADE,"
    " url TEXT NOT NULL, log BLOB NOT NULL);"

    BUILDBOT_TABLES SELF_SERVICE_TABLES SITE_TABLES,
    NULL,
};
// clang-format on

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

gboolean schema_migrate(Store *store, const char *const *steps, GError **error)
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
    for (format = current_format(store); format < newest;
         format++) /* another run may have been first */
        sql_script(store, steps[format]);
    g_autofree char *stamp = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                             APPLICATION_ID, format);
    sql_script(store, stamp);
    return store_commit(store, error);
}
