#include "store/site_index.h"

#include "base/json.h"
#include "base/list.h"
#include "store/sql.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* An index is never migrated, because another version of the program starts a new one. */
static const char tables[] =
    "BEGIN;"
    "CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;"
    "CREATE TABLE segments (name TEXT PRIMARY KEY, valid_from INTEGER, valid_until INTEGER,"
    " commits_until INTEGER, keys BLOB);"
    "CREATE TABLE parts (kind INTEGER, key TEXT, owner TEXT, part BLOB, PRIMARY KEY (kind, key));"
    "CREATE INDEX parts_by_owner ON parts (owner);"
    "CREATE TABLE files (path TEXT PRIMARY KEY, owner TEXT, fingerprint TEXT) WITHOUT ROWID;"
    "CREATE INDEX files_by_owner ON files (owner);"
    "CREATE TABLE entries (time INTEGER, day INTEGER, role INTEGER, verdict INTEGER,"
    " has_history INTEGER, recovery INTEGER, recovery_time INTEGER, builder TEXT, worker TEXT,"
    " pull TEXT, author TEXT, id TEXT, url TEXT, open_report INTEGER, hash TEXT);"
    "CREATE INDEX entries_by_time ON entries (time);"
    "CREATE INDEX entries_by_builder ON entries (builder, time);"
    "CREATE INDEX entries_by_author ON entries (author, time);"
    "CREATE INDEX entries_by_id ON entries (id, time);"
    "CREATE INDEX open_entries ON entries (open_report) WHERE open_report > 0;"
    "CREATE TABLE details (entry INTEGER PRIMARY KEY, details TEXT);"
    "COMMIT";

static char *path_beside(const Store *store)
{
    return store && store->path ? g_strconcat(store->path, ".site", NULL) : NULL;
}

void site_index_delete(const Store *store)
{
    g_autofree char *path = path_beside(store);
    if (path)
        unlink(path);
}

static void close_statement(gpointer statement)
{
    sqlite3_finalize(statement);
}

Store *site_index_open(const Store *store, gboolean anew)
{
    Store *index = g_new(Store, 1);
    *index = (Store){.path = path_beside(store),
                     .statements = g_hash_table_new_full(NULL, NULL, NULL, close_statement),
                     .lock = -1};
    if (anew && index->path) {
        unlink(index->path);
        /* It holds addresses from logs, which the pages mask. */
        close(open(index->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    }
    g_autofree char *name = index->path ? g_canonicalize_filename(index->path, NULL) : g_strdup("");
    if (sqlite3_open_v2(name, &index->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL))
        sql_fail(index);
    if (anew)
        sql_script(index, tables);
    return index;
}

void site_index_put_segment(Store *index, const char *name, const Dependencies *dependencies)
{
    sql_run(index, "DELETE FROM segments WHERE name = ?", TEXT(name));
    if (!dependencies)
        return;
    /* Hashes do not compress, and all of them are read whenever there is news. */
    g_auto(Query) insert =
        sql_query(index, "INSERT INTO segments VALUES (?, ?, ?, ?, ?)", TEXT(name),
                  NUMBER(dependencies->from), NUMBER(dependencies->until),
                  NUMBER(dependencies->commits_until));
    if (insert.statement)
        sqlite3_bind_blob64(insert.statement, 5, dependencies->keys->data,
                            dependencies->keys->len * sizeof(guint32), NULL);
    sql_next(&insert);
}

static int compare_hashes(const void *a, const void *b)
{
    guint32 first, second; /* SQLite does not align a blob */
    memcpy(&first, a, sizeof first);
    memcpy(&second, b, sizeof second);
    return COMPARE(first, second);
}

static gboolean has_any_key(const Query *row, int column, const GArray *keys)
{
    const void *own = keys->len ? sqlite3_column_blob(row->statement, column) : NULL;
    gsize count = own ? sqlite3_column_bytes(row->statement, column) / sizeof(guint32) : 0;
    for (guint i = 0; count && i < keys->len; i++)
        if (bsearch(&g_array_index(keys, guint32, i), own, count, sizeof(guint32), compare_hashes))
            return TRUE;
    return FALSE;
}

GPtrArray *site_index_stale_segments(Store *index, gint64 as_of, gint64 commit_time,
                                     const GArray *keys)
{
    GPtrArray *names = list_new(g_free);
    g_auto(Query) row =
        sql_query(index,
                  "SELECT name, ?1 < valid_from OR ?1 >= valid_until OR ?2 < commits_until, "
                  "CASE WHEN ?3 THEN keys END FROM segments",
                  NUMBER(as_of), NUMBER(commit_time), NUMBER(keys->len));
    while (sql_next(&row))
        if (sql_int(&row, 1) || has_any_key(&row, 2, keys))
            g_ptr_array_add(names, sql_text(&row, 0));
    return names;
}

void site_index_put_part(Store *index, const char *owner, PartKind kind, const char *key,
                         const cJSON *part)
{
    g_autofree char *text = json_print(part, FALSE);
    sql_run(index, "REPLACE INTO parts VALUES (?, ?, ?, ?)", NUMBER(kind), TEXT(key), TEXT(owner),
            PACKED(text, strlen(text)));
}

cJSON *site_index_part(Store *index, PartKind kind, const char *key)
{
    g_auto(Query) row = sql_query(index, "SELECT part FROM parts WHERE kind = ? AND key = ?",
                                  NUMBER(kind), TEXT(key));
    g_autoptr(GBytes) text = sql_next(&row) ? sql_unpack(&row, 0) : NULL;
    return text ? cJSON_Parse(g_bytes_get_data(text, NULL)) : NULL;
}

GPtrArray *site_index_part_keys(Store *index, PartKind kind, const char *owner)
{
    return sql_texts(
        index, "SELECT key FROM parts WHERE kind = ?1 AND (?2 IS NULL OR owner = ?2) ORDER BY key",
        NUMBER(kind), TEXT(owner));
}

char *site_index_next_key(Store *index, PartKind kind, const char *key, gboolean is_later)
{
    g_auto(Query) row =
        sql_query(index,
                  is_later ? "SELECT min(key) FROM parts WHERE kind = ? AND key > ?"
                           : "SELECT max(key) FROM parts WHERE kind = ? AND key < ?",
                  NUMBER(kind), TEXT(key));
    return sql_next(&row) ? sql_text(&row, 0) : NULL;
}

void site_index_release(Store *index, const char *owner)
{
    sql_run(index, "DELETE FROM parts WHERE owner = ?", TEXT(owner));
    sql_run(index, "UPDATE files SET owner = NULL WHERE owner = ?", TEXT(owner));
}

void site_index_put_file(Store *index, const char *owner, const char *path, const char *fingerprint)
{
    /* A run that changes no row need not wait for the disk. */
    sql_run(index,
            "INSERT INTO files VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET owner = ?2, "
            "fingerprint = ?3 WHERE owner IS NOT ?2 OR fingerprint IS NOT ?3",
            TEXT(path), TEXT(owner), TEXT(fingerprint));
}

gboolean site_index_has_file(Store *index, const char *path)
{
    return sql_value(index, "SELECT 1 FROM files WHERE path = ?", TEXT(path)) != 0;
}

gboolean site_index_has_fingerprint(Store *index, const char *path, const char *fingerprint)
{
    return sql_value(index, "SELECT fingerprint = ? FROM files WHERE path = ?", TEXT(fingerprint),
                     TEXT(path)) != 0;
}

GPtrArray *site_index_take_unowned(Store *index)
{
    return sql_texts(index, "DELETE FROM files WHERE owner IS NULL RETURNING path", NO_VALUES);
}

void site_index_list_files(Store *index, FILE *out)
{
    g_auto(Query) row = sql_query(index, "SELECT path FROM files ORDER BY path", NO_VALUES);
    while (sql_next(&row))
        fprintf(out, "%s\n", sql_peek(&row, 0));
}
