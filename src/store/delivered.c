#include "store/delivered.h"

#include "store/sql.h"

#define WATCH_LIMIT (60 * DAY)
#define OUTAGE_LIMIT (90 * DAY)
#define CARRIED_LIMIT (2 * WEEK + DAY) /* past the floor of a new weekly rule */

DeliveredLimits delivered_limits(Store *store, gint64 recipient)
{
    g_auto(Query) row = sql_query(
        store,
        "SELECT coalesce(late_limit, last_cutoff - ?), carried_since FROM recipients WHERE id = ?",
        NUMBER(DELIVERED_LATE_LIMIT), NUMBER(recipient));
    return sql_next(&row) ? (DeliveredLimits){sql_number(&row, 0), sql_number(&row, 1)}
                          : (DeliveredLimits){0};
}

gboolean delivered_is_active(Store *store, gint64 recipient)
{
    return sql_value(store,
                     "SELECT count(*) FROM rules JOIN recipients ON id = recipient "
                     "WHERE id = ? AND suspended IS NULL",
                     NUMBER(recipient)) > 0;
}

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

gboolean delivered_has_revert(Store *store, gint64 recipient, const Commit *revert)
{
    return sql_value(store, "SELECT count(*) FROM carried_reverts WHERE recipient = ? AND sha = ?",
                     NUMBER(recipient), TEXT(revert->sha)) > 0;
}

void delivered_add_revert(Store *store, gint64 recipient, const Commit *revert)
{
    sql_run(store, "REPLACE INTO carried_reverts VALUES (?, ?, ?)", NUMBER(recipient),
            TEXT(revert->sha), NUMBER(revert->time));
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

DeliveredMarks delivered_marks(Store *store, gboolean incomplete)
{
    return (DeliveredMarks){sql_value(store, "SELECT max(serial) FROM reports", NO_VALUES),
                            sql_value(store, "SELECT max(serial) FROM set_aside", NO_VALUES),
                            incomplete};
}

gboolean delivered_close_period(Store *store, const Recipient *recipient, gint64 cutoff,
                                const DeliveredMarks *marks)
{
    SqlValue id = NUMBER(recipient->id);
    /* The late limit stands still for as long as a source is down. */
    gint64 late_limit =
        MAX(delivered_limits(store, recipient->id).late_limit, cutoff - OUTAGE_LIMIT);
    if (!delivered_is_active(store, recipient->id) ||
        !sql_run(store,
                 "UPDATE recipients SET last_cutoff = ?, seen_report = max(seen_report, ?), "
                 "seen_set_aside = max(seen_set_aside, ?), carried_since = max(carried_since, ?), "
                 "late_limit = nullif(?, 0) WHERE id = ? AND last_cutoff = ?",
                 NUMBER(cutoff), NUMBER(marks->report), NUMBER(marks->set_aside),
                 NUMBER(cutoff - CARRIED_LIMIT), NUMBER(marks->incomplete ? late_limit : 0), id,
                 NUMBER(recipient->last_cutoff)))
        return FALSE;
    sql_run(store, "DELETE FROM carried WHERE recipient = ? AND time < ?", id,
            NUMBER(cutoff - CARRIED_LIMIT));
    sql_run(store, "DELETE FROM carried_reverts WHERE recipient = ? AND time < ?", id,
            NUMBER(cutoff - OUTAGE_LIMIT));
    sql_run(store, "DELETE FROM watched WHERE recipient = ? AND time < ?", id,
            NUMBER(cutoff - WATCH_LIMIT));
    return TRUE;
}
