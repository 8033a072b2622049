#include "store/report_identity.h"

#include "base/moment.h"
#include "store/dirty.h"
#include "store/sql.h"

#define SAME_BUILD_SPAN (30 * DAY)

#define KEEP_BOTH_COPIES                                                                             \
    " ON CONFLICT DO UPDATE SET count = max(count, excluded.count), time = min(time, excluded.time)" \
    " WHERE count < excluded.count OR time > excluded.time"

/* Returns serials (gint64), first that of the report with the best mail. */
static GArray *connected_reports(Store *store, const ParsedMail *parsed)
{
    const Report *report = parsed->report;
    GArray *serials = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_auto(Query) row = sql_query(
        store,
        "SELECT serial FROM reports LEFT JOIN report_mails AS best "
        "ON best.report = serial AND best.from_list = reports.from_list "
        "WHERE master = ? AND builder = ? AND number = ? AND (abs(reports.time - ?6) <= ?7 OR EXISTS (SELECT 1 FROM copies "
        "WHERE copies.report = serial AND (+mail_key = ?4 OR pr_url = ?5 OR abs(time - ?6) <= ?7))) "
        "ORDER BY best.from_list DESC, quality DESC, log_bytes DESC, pr DESC, serial",
        TEXT(report->master), TEXT(report->builder), NUMBER(report->number), TEXT(parsed->mail_key),
        TEXT(report->pr_url), NUMBER(report->time), NUMBER(SAME_BUILD_SPAN));
    while (sql_next(&row)) {
        gint64 serial = sql_number(&row, 0);
        g_array_append_val(serials, serial);
    }
    return serials;
}

/* Links to the pages on which `shown` was listed must lead to `report` from now on. */
static void keep_shown_time(Store *store, gint64 shown, gint64 report)
{
    sql_run(store,
            "INSERT OR IGNORE INTO former_times SELECT time, ? FROM failures WHERE report = ?",
            NUMBER(report), NUMBER(shown));
}

/* `kept` has the best mail of the two, but `other` may have the better blame mail. */
void report_identity_merge(Store *store, gint64 kept_serial, gint64 other_serial)
{
    SqlValue kept = NUMBER(kept_serial), other = NUMBER(other_serial);
    if (sql_run(
            store,
            "INSERT INTO report_mails SELECT ?1, 0, quality, log_bytes, mail FROM report_mails "
            "WHERE report = ?2 AND NOT from_list ON CONFLICT DO UPDATE "
            "SET quality = excluded.quality, log_bytes = excluded.log_bytes, mail = excluded.mail "
            "WHERE (quality, log_bytes) < (excluded.quality, excluded.log_bytes)",
            kept, other)) {
        sql_run(store, "DELETE FROM people WHERE report = ? AND blamed", kept);
        sql_run(store, "UPDATE people SET report = ? WHERE report = ? AND blamed", kept, other);
    }
    sql_run(store,
            "INSERT INTO copies SELECT ?, mail_key, count, time, pr_url FROM copies "
            "WHERE report = ?" KEEP_BOTH_COPIES,
            kept, other);
    sql_run(store, "UPDATE OR IGNORE carried SET report = ? WHERE report = ?", kept, other);
    sql_run(store, "UPDATE incident_ids SET report = ? WHERE report = ?", kept, other);
    sql_run(store, "UPDATE OR IGNORE former_times SET report = ? WHERE report = ?", kept, other);
    keep_shown_time(store, other_serial, kept_serial);
    sql_run(store, "UPDATE notes SET report = ? WHERE report = ?", kept, other);
    sql_run(store, "UPDATE alerts SET report = ? WHERE report = ?", kept, other);
    dirty_add_report(store, kept.number);
    dirty_add_report(store, other.number);
    sql_run(store, "DELETE FROM reports WHERE serial = ?", other);
}

gint64 report_identity_find(Store *store, const ParsedMail *parsed)
{
    g_autoptr(GArray) serials = connected_reports(store, parsed);
    gint64 kept = serials->len ? g_array_index(serials, gint64, 0) : 0;
    for (guint i = 1; i < serials->len; i++)
        report_identity_merge(store, kept, g_array_index(serials, gint64, i));
    return kept;
}

gint64 report_identity_find_build(Store *store, const char *master, const char *builder,
                                  gint64 number, gint64 time)
{
    return sql_value(store,
                     "SELECT serial FROM reports WHERE master = ? AND builder = ? AND number = ? "
                     "AND abs(time - ?) <= ?",
                     TEXT(master), TEXT(builder), NUMBER(number), NUMBER(time),
                     NUMBER(SAME_BUILD_SPAN));
}

void report_identity_set_time(Store *store, gint64 serial, gint64 time)
{
    if (!sql_run(store, "UPDATE reports SET time = ?1 WHERE serial = ?2 AND time > ?1",
                 NUMBER(time), NUMBER(serial)))
        return;
    keep_shown_time(store, serial, serial);
    dirty_add_report(store, serial);
    sql_run(store, "UPDATE causes SET time = ? WHERE report = ?", NUMBER(time), NUMBER(serial));
    dirty_add_causes_of(store, serial);
}

void report_identity_add_mail(Store *store, const ParsedMail *parsed)
{
    const Report *report = parsed->report;
    SqlValue serial = NUMBER(report->serial);
    sql_run(store, "INSERT INTO copies VALUES (?, ?, ?, ?, ?)" KEEP_BOTH_COPIES, serial,
            TEXT(parsed->mail_key), NUMBER(parsed->occurrence), NUMBER(report->time),
            TEXT(report->pr_url));
    report_identity_set_time(
        store, report->serial,
        sql_value(store, "SELECT min(time) FROM copies WHERE report = ?", serial));
}
