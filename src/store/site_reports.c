#include "store/site_reports.h"

#include "store/sql.h"

GArray *site_reports_without_pull(Store *store, const Window *span)
{
    return sql_numbers(store, "SELECT serial FROM reports WHERE pr = 0 AND time >= ? AND time < ?",
                       NUMBER(span->since), NUMBER(span->until));
}

gboolean site_reports_has_pull(Store *store, int number)
{
    return sql_value(store, "SELECT 1 FROM reports WHERE pr = ? AND repository IS NULL",
                     NUMBER(number)) != 0;
}

gint64 site_reports_other_report(Store *store, const Report *report, const char *id, gint64 until)
{
    return sql_value(store,
                     "SELECT serial FROM causes CROSS JOIN reports ON serial = report "
                     "WHERE id = ? AND causes.time < ? AND serial != ? "
                     "AND (pr = 0 OR pr != ? OR repository IS NOT ?)",
                     TEXT(id), NUMBER(until), NUMBER(report->serial), NUMBER(report->pr),
                     TEXT(report->repository));
}

gint64 site_reports_mail_version(Store *store, gint64 serial)
{
    return sql_value(
        store,
        "SELECT coalesce(sum(quality + 16 * from_list), (SELECT -length(log) FROM full_logs "
        "WHERE report = ?1)) FROM report_mails WHERE report = ?1",
        NUMBER(serial));
}

GPtrArray *site_reports_former_ids(Store *store, gint64 serial)
{
    return sql_texts(store, "SELECT id FROM former_ids WHERE report = ? ORDER BY id",
                     NUMBER(serial));
}

GArray *site_reports_of_week(Store *store, const Window *week)
{
    return sql_numbers(
        store,
        "SELECT serial FROM reports WHERE time >= ?1 AND time < ?2 UNION SELECT report "
        "FROM failures WHERE pull IN (SELECT pull FROM reports CROSS JOIN failures "
        "ON report = serial WHERE reports.time >= ?1 AND reports.time < ?2 AND pull != '')",
        NUMBER(week->since), NUMBER(week->until));
}
