/* Prepared statements with typed arguments. For this folder only. */
#pragma once

#include <glib.h>
#include <sqlite3.h>

struct Store {
    sqlite3 *db;
    char *path; /* NULL for a temporary store */
    GHashTable *statements;
    GHashTable *values; /* what store_get has read in this transaction */
    struct libdeflate_compressor *compressor;
    struct libdeflate_decompressor *decompressor;
    GError *failure;
    int depth;    /* of open transactions */
    gint64 began; /* the monotonic time at which the outermost one began writing */
    int lock;     /* a descriptor, or -1 */
    gboolean dry_run;
    gboolean is_copy; /* `db` is a temporary copy of the file at `path` */
};

/* The store holds subscribers' addresses and the key that signs tokens. */
#define STORE_FILE_MODE 0660

/* How often a writer that has to wait tries again, in microseconds. */
#define STORE_BUSY_POLL 4000UL

typedef struct {
    enum { SQL_NONE, SQL_NUMBER, SQL_TEXT, SQL_PACKED } type;
    gint64 number;
    const void *bytes;
} SqlValue;

#define NUMBER(value) ((SqlValue){SQL_NUMBER, (value), NULL})
#define TEXT(value) ((SqlValue){SQL_TEXT, 0, (value)}) /* NULL binds NULL */
#define SPAN(span) NUMBER((span).first), NUMBER((span).last)
#define PACKED(data, size) ((SqlValue){SQL_PACKED, (gint64)(size), (data)}) /* compressed */

typedef struct {
    struct Store *store;
    sqlite3_stmt *statement;
} Query;

/* `text` must be a literal: its address keys the cache, so the same query cannot be open twice.
 * The arguments are copied. Hold the result in a g_auto(Query). */
#define sql_query(store, text, ...) sql_prepare(store, text, SQL_VALUES(__VA_ARGS__))

/* The same without the copies, for a query that ends within the expression. */
#define SQL_AT_ONCE(store, text, ...) sql_prepare_borrowing(store, text, SQL_VALUES(__VA_ARGS__))

/* Runs a statement to its end, and returns how many rows it changed. */
#define sql_run(store, text, ...) sql_finish(SQL_AT_ONCE(store, text, __VA_ARGS__))

/* The first column of the first row; 0 if there is none. */
#define sql_value(store, text, ...) sql_first_number(SQL_AT_ONCE(store, text, __VA_ARGS__))

/* The first column of every row, as a list of char *. */
#define sql_texts(store, text, ...) sql_first_column(SQL_AT_ONCE(store, text, __VA_ARGS__))

/* The same as a GArray of gint64. */
#define sql_numbers(store, text, ...) sql_first_numbers(SQL_AT_ONCE(store, text, __VA_ARGS__))

#define NO_VALUES ((SqlValue){SQL_NONE, 0, NULL})
#define SQL_VALUES(...) ((const SqlValue[]){__VA_ARGS__, NO_VALUES})

Query sql_prepare(struct Store *store, const char *text, const SqlValue *values);
Query sql_prepare_borrowing(struct Store *store, const char *text, const SqlValue *values);
int sql_finish(Query query);
gint64 sql_first_number(Query query);
GPtrArray *sql_first_column(Query query);
GArray *sql_first_numbers(Query query);

void sql_close(Query *query);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Query, sql_close)

gboolean sql_next(Query *query);
gint64 sql_number(const Query *query, int column);
int sql_int(const Query *query, int column);

/* Borrowed until the next row; "" for NULL. */
const char *sql_peek(const Query *query, int column);

/* A copy; NULL for NULL. */
char *sql_text(const Query *query, int column);

/* Appends the lines of a column to a list of strings. */
void sql_lines(const Query *query, int column, GPtrArray *lines);

/* What PACKED stored, with a NUL behind it. Damage fails the store, and gives no bytes. */
GBytes *sql_unpack(const Query *query, int column);

/* Runs any number of statements without arguments. */
void sql_script(struct Store *store, const char *script);

/* Records SQLite's last error as the store's failure. */
void sql_fail(struct Store *store);
