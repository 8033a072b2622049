#include "store/delivered.h"

#include "store/sql.h"

#define WATCH_LIMIT (60 * DAY)

GHashTable *delivered_reports(Store *store, gint64 recipient)
{
    GHashTable *serials = g_hash_table_new(NULL, NULL);
    g_auto(Query) row =
        sql_query(store, "SELECT report FROM carried WHERE recipient = ?", NUMBER(recipient));
    while (sql_next(&row))
        g_hash_table_add(serials, GSIZE_TO_POINTER(sql_number(&row, 0)));
    return serials;
}

void delivered_add_report(Store *store, gint64 recipient, const Report *report)
{
    sql_run(store, "REPLACE INTO carried VALUES (?, ?, ?)", NUMBER(recipient),
            NUMBER(report->serial), NUMBER(report->time));
}

GArray *delivered_watched(Store *store, gint64 recipient)
{
    GArray *prs = g_array_new(FALSE, FALSE, sizeof(int));
    g_auto(Query) row =
        recipient ? sql_query(store, "SELECT pr FROM watched WHERE recipient = ? ORDER BY pr",
                              NUMBER(recipient))
                  : sql_query(store, "SELECT DISTINCT pr FROM watched ORDER BY pr", NO_VALUES);
    while (sql_next(&row)) {
        int pr = sql_int(&row, 0);
        g_array_append_val(prs, pr);
    }
    return prs;
}

void delivered_watch(Store *store, gint64 recipient, int pr, gint64 cutoff)
{
    sql_run(store, "REPLACE INTO watched VALUES (?, ?, ?)", NUMBER(recipient), NUMBER(pr),
            NUMBER(cutoff));
}

void delivered_unwatch(Store *store, gint64 recipient, int pr)
{
    sql_run(store, "DELETE FROM watched WHERE recipient = ? AND pr = ?", NUMBER(recipient),
            NUMBER(pr));
}

DeliveredMarks delivered_marks(Store *store)
{
    return (DeliveredMarks){sql_value(store, "SELECT max(serial) FROM reports", NO_VALUES),
                            sql_value(store, "SELECT max(serial) FROM set_aside", NO_VALUES)};
}

gboolean delivered_close_period(Store *store, const Recipient *recipient, gint64 cutoff,
                                const DeliveredMarks *marks)
{
    if (!sql_run(store,
                 "UPDATE recipients SET last_cutoff = ?, seen_report = max(seen_report, ?), "
                 "seen_set_aside = max(seen_set_aside, ?) WHERE id = ? AND last_cutoff = ? "
                 "AND suspended IS NULL AND EXISTS (SELECT 1 FROM rules WHERE recipient = id)",
                 NUMBER(cutoff), NUMBER(marks->report), NUMBER(marks->set_aside),
                 NUMBER(recipient->id), NUMBER(recipient->last_cutoff)))
        return FALSE;
    sql_run(store, "DELETE FROM carried WHERE recipient = ? AND time < ?", NUMBER(recipient->id),
            NUMBER(cutoff - DELIVERED_LATE_LIMIT));
    sql_run(store, "DELETE FROM watched WHERE recipient = ? AND time < ?", NUMBER(recipient->id),
            NUMBER(cutoff - WATCH_LIMIT));
    return TRUE;
}
