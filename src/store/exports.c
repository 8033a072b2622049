#include "store/exports.h"

#include "base/list.h"
#include "base/text.h"
#include "store/evidence.h"
#include "store/sql.h"

#include <string.h>

void exports_limit_cache(Store *store)
{
    sql_script(store, "PRAGMA cache_size = -2048");
}

static gboolean has_only_whole_numbers(const GPtrArray *patterns)
{
    EACH (const char, pattern, patterns)
        if (strpbrk(pattern, "*?"))
            return FALSE;
    return patterns->len > 0;
}

/* Any build that has the PR among its commits may be filed under it. */
static void add_batches(GArray *serials, Store *store, const Window *span, int pr)
{
    g_autoptr(GArray) batches = evidence_batches_with(store, pr, span->until);
    for (guint i = 0; i < batches->len; i++) {
        gint64 serial = g_array_index(batches, gint64, i);
        if (sql_value(store, "SELECT time FROM reports WHERE serial = ?", NUMBER(serial)) >=
            span->since)
            g_array_append_val(serials, serial);
    }
}

static GArray *reports_on_pulls(Store *store, const Window *span, const GPtrArray *numbers)
{
    GArray *serials = g_array_new(FALSE, FALSE, sizeof(gint64));
    EACH (const char, digits, numbers) {
        ReportQuery query = {*span, .pr = (int)MIN(g_ascii_strtoll(digits, NULL, 10), G_MAXINT)};
        add_batches(serials, store, span, query.pr);
        g_autoptr(GPtrArray) repositories =
            sql_texts(store, "SELECT repository FROM reports WHERE pr = ?1 UNION SELECT NULL",
                      NUMBER(query.pr));
        EACH (const char, repository, repositories) {
            query.repository = *repository ? repository : NULL;
            g_autoptr(GArray) found = evidence_chosen(store, &query);
            g_array_append_vals(serials, found->data, found->len);
        }
    }
    return serials;
}

static gboolean allows(const Filter *filter, FilterKey key, const char *value)
{
    if (!filter || !filter_has(filter, key))
        return TRUE;
    EACH (const char, pattern, filter->values[key])
        if (text_matches(pattern, value))
            return TRUE;
    return FALSE;
}

GArray *exports_candidates(Store *store, const Window *span, const Filter *filter)
{
    if (filter && has_only_whole_numbers(filter->values[FILTER_PR]))
        return reports_on_pulls(store, span, filter->values[FILTER_PR]);
    GArray *serials = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_auto(Query) row =
        sql_query(store, "SELECT serial, builder, worker FROM reports WHERE time >= ? AND time < ?",
                  NUMBER(span->since), NUMBER(span->until));
    while (sql_next(&row)) {
        gint64 serial = sql_number(&row, 0);
        if (allows(filter, FILTER_BUILDER, sql_peek(&row, 1)) &&
            allows(filter, FILTER_WORKER, sql_peek(&row, 2)))
            g_array_append_val(serials, serial);
    }
    return serials;
}

GArray *exports_without_pull(Store *store, const Window *span)
{
    return sql_numbers(store, "SELECT serial FROM reports WHERE pr = 0 AND time >= ? AND time < ?",
                       NUMBER(span->since), NUMBER(span->until));
}

gboolean exports_has_pull(Store *store, int number)
{
    return sql_value(store, "SELECT 1 FROM reports WHERE pr = ? AND repository IS NULL",
                     NUMBER(number)) != 0;
}

gint64 exports_other_report(Store *store, const Report *report, const char *id, gint64 until)
{
    return sql_value(store,
                     "SELECT serial FROM causes CROSS JOIN reports ON serial = report "
                     "WHERE id = ? AND causes.time < ? AND serial != ? "
                     "AND (pr = 0 OR pr != ? OR repository IS NOT ?)",
                     TEXT(id), NUMBER(until), NUMBER(report->serial), NUMBER(report->pr),
                     TEXT(report->repository));
}

gint64 exports_mail_version(Store *store, gint64 serial)
{
    return sql_value(
        store,
        "SELECT coalesce(sum(quality + 16 * from_list), (SELECT -length(log) FROM full_logs "
        "WHERE report = ?1)) FROM report_mails WHERE report = ?1",
        NUMBER(serial));
}

GPtrArray *exports_former_ids(Store *store, gint64 serial)
{
    return sql_texts(store, "SELECT id FROM former_ids WHERE report = ? ORDER BY id",
                     NUMBER(serial));
}

gint64 exports_next_time(Store *store, gint64 since)
{
    return sql_value(store, "SELECT coalesce(min(time), ?2) FROM reports WHERE time >= ?1",
                     NUMBER(since), NUMBER(WINDOW_NO_END));
}

gint64 exports_last_read(Store *store)
{
    return sql_value(store,
                     "SELECT max(time) FROM (SELECT last_read AS time FROM sources "
                     "UNION ALL SELECT answered FROM watch_cursors)",
                     NO_VALUES);
}
