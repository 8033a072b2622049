#include "store/site_entries.h"

#include "base/json.h"
#include "base/list.h"
#include "store/sql.h"

#define STRING_BLOCK_BYTES 16384

#define SELECT_ENTRIES                                                                             \
    "SELECT rowid, time, day, role, verdict, has_history, recovery, recovery_time, builder, "      \
    "worker, pull, author, id, url, open_report FROM entries "
#define BY_TIME " ORDER BY time, url, role, id, pull"
#define NEWEST(condition)                                                                          \
    SELECT_ENTRIES "WHERE rowid IN (SELECT rowid FROM entries WHERE role <= ?1 " condition         \
                   " ORDER BY time DESC, url DESC, role, id LIMIT ?2)" BY_TIME

void site_entries_free(SiteEntries *entries)
{
    g_ptr_array_unref(entries->all);
    g_string_chunk_free(entries->strings);
    g_free(entries);
}

static const char *read_text(const Query *row, int column, GStringChunk *strings)
{
    const char *text = sql_peek(row, column);
    return *text ? g_string_chunk_insert(strings, text) : NULL;
}

static SiteEntries *read_entries(Query query)
{
    g_auto(Query) row = query;
    SiteEntries *entries = g_new(SiteEntries, 1);
    *entries = (SiteEntries){list_new(g_free), g_string_chunk_new(STRING_BLOCK_BYTES)};
    while (sql_next(&row)) {
        SiteEntry entry = {
            .row = sql_number(&row, 0),
            .time = sql_number(&row, 1),
            .day = sql_int(&row, 2),
            .role = sql_int(&row, 3),
            .verdict = (guint)sql_int(&row, 4) % VERDICT_COUNT,
            .has_history = sql_int(&row, 5),
            .recovery = sql_int(&row, 6),
            .recovery_time = sql_number(&row, 7),
            .builder = g_string_chunk_insert(entries->strings, sql_peek(&row, 8)),
            .worker = read_text(&row, 9, entries->strings),
            .pull = read_text(&row, 10, entries->strings),
            .author = read_text(&row, 11, entries->strings),
            .id = g_string_chunk_insert(entries->strings, sql_peek(&row, 12)),
            .url = g_string_chunk_insert(entries->strings, sql_peek(&row, 13)),
            .open_report = sql_number(&row, 14),
        };
        g_ptr_array_add(entries->all, g_memdup2(&entry, sizeof entry));
    }
    return entries;
}

SiteEntries *site_entries_between(Store *index, gint64 since, gint64 until)
{
    return read_entries(sql_query(index, SELECT_ENTRIES "WHERE time >= ? AND time < ?" BY_TIME,
                                  NUMBER(since), NUMBER(until)));
}

SiteEntries *site_entries_with_id(Store *index, const char *id)
{
    return read_entries(sql_query(index, SELECT_ENTRIES "WHERE id = ?" BY_TIME, TEXT(id)));
}

SiteEntries *site_entries_of_builder(Store *index, const char *builder)
{
    return read_entries(
        sql_query(index, SELECT_ENTRIES "WHERE builder = ?" BY_TIME, TEXT(builder)));
}

SiteEntries *site_entries_newest(Store *index, const char *author, guint most)
{
    return read_entries(author ? sql_query(index, NEWEST("AND author = ?3"), NUMBER(ROLE_FURTHER),
                                           NUMBER(most), TEXT(author))
                               : sql_query(index, NEWEST(""), NUMBER(ROLE_FURTHER), NUMBER(most)));
}

gint64 site_entries_count_of_author(Store *index, const char *author)
{
    return sql_value(index, "SELECT count(*) FROM entries WHERE author = ? AND role <= ?",
                     TEXT(author), NUMBER(ROLE_FURTHER));
}

GArray *site_entries_open_reports(Store *index)
{
    return sql_numbers(index, "SELECT DISTINCT open_report FROM entries WHERE open_report > 0",
                       NO_VALUES);
}

cJSON *site_entries_details(Store *index, const SiteEntry *entry)
{
    g_auto(Query) row =
        sql_query(index, "SELECT details FROM details WHERE entry = ?", NUMBER(entry->row));
    cJSON *details = sql_next(&row) ? cJSON_Parse(sql_peek(&row, 0)) : NULL;
    return details ? details : cJSON_CreateObject();
}

struct EntryUpdate {
    Store *index;
    GHashTable *old; /* a hash to its row, for the entries that were not yet put again */
    EntryVisitor changed;
    gpointer data;
};

EntryUpdate *site_entries_begin_update(Store *index, const Window *span, EntryVisitor changed,
                                       gpointer data)
{
    EntryUpdate *update = g_new(EntryUpdate, 1);
    *update = (EntryUpdate){index, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            changed, data};
    g_auto(Query) row =
        sql_query(index, "SELECT hash, rowid FROM entries WHERE time >= ? AND time < ?",
                  NUMBER(span->since), NUMBER(span->until));
    while (sql_next(&row))
        g_hash_table_insert(update->old, sql_text(&row, 0), GSIZE_TO_POINTER(sql_number(&row, 1)));
    return update;
}

/* It only tells an entry from its own last version, so a quick hash will do. */
static char *hash_values(const SqlValue *values, const char *details)
{
    g_autoptr(GString) all = g_string_new(details);
    for (; values->type != SQL_NONE; values++) {
        g_string_append_len(all, (const char *)&values->number, sizeof values->number);
        g_string_append(all, values->bytes ? values->bytes : "");
    }
    return g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)all->str, all->len);
}

void site_entries_put(EntryUpdate *update, const SiteEntry *entry, const cJSON *details)
{
    SqlValue values[] = {TEXT(NULL), /* for the hash */
                         NUMBER(entry->time),
                         NUMBER(entry->day),
                         NUMBER(entry->role),
                         NUMBER(entry->verdict),
                         NUMBER(entry->has_history),
                         NUMBER(entry->recovery),
                         NUMBER(entry->recovery_time),
                         TEXT(entry->builder),
                         TEXT(entry->worker),
                         TEXT(entry->pull),
                         TEXT(entry->author),
                         TEXT(entry->id),
                         TEXT(entry->url),
                         NUMBER(entry->open_report),
                         NO_VALUES};
    g_autofree char *text = json_print(details, FALSE);
    g_autofree char *hash = hash_values(values, text);
    if (g_hash_table_remove(update->old, hash))
        return;
    values[0] = TEXT(hash);
    sql_finish(sql_prepare(update->index,
                           "INSERT INTO entries VALUES (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, "
                           "?12, ?13, ?14, ?15, ?1)",
                           values));
    sql_run(update->index, "INSERT INTO details VALUES (last_insert_rowid(), ?)", TEXT(text));
    update->changed(entry, update->data);
}

void site_entries_end_update(EntryUpdate *update)
{
    Store *index = update->index;
    GHashTableIter at;
    gpointer value;
    for (g_hash_table_iter_init(&at, update->old); g_hash_table_iter_next(&at, NULL, &value);) {
        SqlValue row = NUMBER(GPOINTER_TO_SIZE(value));
        g_autoptr(SiteEntries) gone =
            read_entries(sql_query(index, SELECT_ENTRIES "WHERE rowid = ?", row));
        EACH (const SiteEntry, entry, gone->all)
            update->changed(entry, update->data);
        sql_run(index, "DELETE FROM entries WHERE rowid = ?", row);
        sql_run(index, "DELETE FROM details WHERE entry = ?", row);
    }
    g_hash_table_unref(update->old);
    g_free(update);
}
