#include "store/sql.h"

#include "base/error.h"
#include "base/limits.h"

#include <libdeflate.h>
#include <string.h>

void sql_fail(struct Store *store)
{
    int code = sqlite3_errcode(store->db);
    const char *remedy =
        code == SQLITE_BUSY                           ? "; another run holds it, so try again later"
        : code == SQLITE_FULL || code == SQLITE_IOERR ? "; check the disk and its free space"
        : code == SQLITE_READONLY || code == SQLITE_CANTOPEN
            ? "; this user must be able to write the file and its folder"
        : code == SQLITE_CORRUPT || code == SQLITE_NOTADB
            ? "; it is damaged or not a store: restore a backup, or move it away and fetch again"
            : "";
    if (!store->failure)
        error_set(&store->failure, code == SQLITE_BUSY ? ERROR_TEMPORARY : ERROR_IO,
                  "store %s: %s%s", store->path ? store->path : "(temporary)",
                  sqlite3_errmsg(store->db), remedy);
}

void sql_script(struct Store *store, const char *script)
{
    g_hash_table_remove_all(store->values); /* every transaction begins here */
    if (!store->failure && sqlite3_exec(store->db, script, NULL, NULL, NULL) != SQLITE_OK)
        sql_fail(store);
}

/* A packed value is its size, as four bytes with the highest first, then a zlib stream. */
static int bind_packed(const Query *query, int index, const SqlValue *value)
{
    struct libdeflate_compressor *compressor = query->store->compressor;
    guint32 size = GUINT32_TO_BE((guint32)value->number);
    gsize length = libdeflate_zlib_compress_bound(compressor, value->number);
    char *packed = g_malloc(sizeof size + length);
    memcpy(packed, &size, sizeof size);
    length = libdeflate_zlib_compress(compressor, value->bytes, value->number, packed + sizeof size,
                                      length);
    return sqlite3_bind_blob64(query->statement, index, packed, sizeof size + length, g_free);
}

GBytes *sql_unpack(const Query *query, int column)
{
    const char *packed = sqlite3_column_blob(query->statement, column);
    gsize packed_length = sqlite3_column_bytes(query->statement, column);
    guint32 size = 0;
    if (packed_length > sizeof size)
        memcpy(&size, packed, sizeof size);
    gsize length = MIN(GUINT32_FROM_BE(size), 4 * LIMIT_MAIL_BYTES);
    char *bytes = g_malloc(length + 1);
    if (packed_length <= sizeof size ||
        libdeflate_zlib_decompress(query->store->decompressor, packed + sizeof size,
                                   packed_length - sizeof size, bytes, length,
                                   &length) != LIBDEFLATE_SUCCESS) {
        if (!query->store->failure)
            error_set(&query->store->failure, ERROR_IO,
                      "store %s: a stored mail is damaged; restore a backup", query->store->path);
        length = 0;
    }
    bytes[length] = '\0';
    return g_bytes_new_take(bytes, length);
}

static int bind(const Query *query, int index, const SqlValue *value, gboolean copies)
{
    if (value->type == SQL_NUMBER)
        return sqlite3_bind_int64(query->statement, index, value->number);
    if (value->type == SQL_PACKED)
        return bind_packed(query, index, value);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLite's own constant
    return sqlite3_bind_text(query->statement, index, value->bytes, -1,
                             copies ? SQLITE_TRANSIENT : SQLITE_STATIC);
}

static Query prepare(struct Store *store, const char *text, const SqlValue *values, gboolean copies)
{
    Query query = {store, store->failure ? NULL : g_hash_table_lookup(store->statements, text)};
    if (!query.statement && !store->failure) {
        if (sqlite3_prepare_v3(store->db, text, -1, SQLITE_PREPARE_PERSISTENT, &query.statement,
                               NULL) == SQLITE_OK)
            g_hash_table_insert(store->statements, (gpointer)text, query.statement);
        else
            sql_fail(store);
    }
    for (int i = 0; !store->failure && values[i].type != SQL_NONE; i++)
        if (bind(&query, i + 1, &values[i], copies) != SQLITE_OK)
            sql_fail(store);
    return query;
}

Query sql_prepare(struct Store *store, const char *text, const SqlValue *values)
{
    return prepare(store, text, values, TRUE);
}

Query sql_prepare_borrowing(struct Store *store, const char *text, const SqlValue *values)
{
    return prepare(store, text, values, FALSE);
}

void sql_close(Query *query)
{
    /* A statement that changes rows and returns some commits only here. */
    if (query->statement && sqlite3_reset(query->statement) != SQLITE_OK)
        sql_fail(query->store);
}

gboolean sql_next(Query *query)
{
    if (query->store->failure)
        return FALSE;
    int result = sqlite3_step(query->statement);
    if (result != SQLITE_ROW && result != SQLITE_DONE)
        sql_fail(query->store);
    return result == SQLITE_ROW;
}

int sql_finish(Query query)
{
    while (sql_next(&query))
        ;
    sql_close(&query);
    return query.store->failure ? 0 : sqlite3_changes(query.store->db);
}

gint64 sql_first_number(Query query)
{
    gint64 number = sql_next(&query) ? sql_number(&query, 0) : 0;
    sql_close(&query);
    return number;
}

GPtrArray *sql_first_column(Query query)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    while (sql_next(&query))
        g_ptr_array_add(texts, g_strdup(sql_peek(&query, 0)));
    sql_close(&query);
    return texts;
}

GArray *sql_first_numbers(Query query)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(gint64));
    while (sql_next(&query))
        g_array_append_vals(numbers, &(gint64){sql_number(&query, 0)}, 1);
    sql_close(&query);
    return numbers;
}

gint64 sql_number(const Query *query, int column)
{
    return sqlite3_column_int64(query->statement, column);
}

int sql_int(const Query *query, int column)
{
    return sqlite3_column_int(query->statement, column);
}

const char *sql_peek(const Query *query, int column)
{
    const char *text = (const char *)sqlite3_column_text(query->statement, column);
    return text ? text : "";
}

char *sql_text(const Query *query, int column)
{
    return g_strdup((const char *)sqlite3_column_text(query->statement, column));
}

void sql_lines(const Query *query, int column, GPtrArray *lines)
{
    for (const char *line = sql_peek(query, column), *end; *line; line = end + (*end != '\0')) {
        end = strchrnul(line, '\n');
        g_ptr_array_add(lines, g_strndup(line, end - line));
    }
}
