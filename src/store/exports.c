#include "store/exports.h"

#include "base/list.h"
#include "model/window.h"
#include "store/sql.h"

char *exports_mark(Store *store)
{
    g_auto(Query) row = sql_query(store, "SELECT mark FROM site_mark", NO_VALUES);
    return sql_next(&row) ? sql_text(&row, 0) : NULL;
}

char *exports_set_mark(Store *store)
{
    /* Not a counter: a store that was restored from a backup would count to the same again. */
    char *mark = g_uuid_string_random();
    sql_run(store, "REPLACE INTO site_mark (rowid, mark) VALUES (1, ?)", TEXT(mark));
    return mark;
}

gint64 exports_aged(Store *store, gint64 as_of, gint64 report_age, gint64 answer_age)
{
    return sql_value(store,
                     "SELECT coalesce((SELECT max(time) FROM reports WHERE time < ?), 0) + "
                     "(SELECT count(*) FROM recoveries WHERE state = 'red' AND time < ?)",
                     NUMBER(as_of - report_age), NUMBER(as_of - answer_age));
}

gint64 exports_mail_version(Store *store, gint64 serial)
{
    return sql_value(store,
                     "SELECT sum(quality + 16 * from_list) FROM report_mails WHERE report = ?",
                     NUMBER(serial));
}

GHashTable *exports_former_ids(Store *store)
{
    GHashTable *ids = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_auto(Query) row =
        sql_query(store, "SELECT report, id FROM former_ids ORDER BY report, id", NO_VALUES);
    while (sql_next(&row)) {
        GPtrArray *list = list_in_table(ids, GSIZE_TO_POINTER(sql_number(&row, 0)));
        g_ptr_array_set_free_func(list, g_free);
        g_ptr_array_add(list, sql_text(&row, 1));
    }
    return ids;
}

gint64 exports_next_time(Store *store, gint64 since)
{
    return sql_value(store, "SELECT coalesce(min(time), ?2) FROM reports WHERE time >= ?1",
                     NUMBER(since), NUMBER(WINDOW_NO_END));
}
