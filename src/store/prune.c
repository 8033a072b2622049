#include "store/prune.h"

#include "model/pull_event.h"
#include "store/changes.h"
#include "store/delivered.h"
#include "store/sql.h"

#define BOUNCE_LIMIT (30 * DAY)
#define LEFT_LIMIT (3 * WEEK)
#define STUCK_LIMIT (30 * DAY)
#define REVIEW_LIMIT (180 * DAY) /* from a PR's first mail to its merge */

gint64 prune_horizon(Store *store, gint64 retention, gint64 now)
{
    /* A report that was deleted and then read again would be mailed again, unless it is too late
     * for every recipient. One whose mail has not been taken for a month holds nothing back. */
    return sql_value(store,
                     "SELECT min(?1, coalesce(min(coalesce(late_limit, last_cutoff - ?2)), ?1)) "
                     "FROM recipients "
                     "WHERE suspended IS NULL AND id IN (SELECT recipient FROM rules) "
                     "AND NOT EXISTS (SELECT 1 FROM outbox WHERE recipient = recipients.id "
                     "AND made < ?3)",
                     NUMBER(now - retention), NUMBER(DELIVERED_LATE_LIMIT),
                     NUMBER(now - STUCK_LIMIT));
}

static int prune_reports(Store *store, gint64 horizon)
{
    int deleted = sql_run(store, "DELETE FROM reports WHERE time < ?", NUMBER(horizon));
    sql_run(store, "DELETE FROM set_aside WHERE time < ?", NUMBER(horizon));
    sql_run(store,
            "DELETE FROM all_commits WHERE time < ? AND repository = '' "
            "AND (pr = 0 OR unconfirmed OR pr NOT IN (SELECT pr FROM reports))",
            NUMBER(horizon - WEEK));
    sql_run(store, "DELETE FROM mentions WHERE sha NOT IN (SELECT sha FROM all_commits)",
            NO_VALUES);
    changes_prune(store, horizon - WEEK);
    sql_run(store, "DELETE FROM test_changes WHERE time < ?", NUMBER(horizon - WEEK));
    sql_run(store,
            "DELETE FROM all_pull_facts WHERE time < ? AND repository = '' "
            "AND pr NOT IN (SELECT pr FROM reports)",
            NUMBER(horizon - REVIEW_LIMIT));
    sql_run(store, "DELETE FROM proposals WHERE pr NOT IN (SELECT pr FROM all_pull_facts)",
            NO_VALUES);
    /* A proposal that was closed must not come open again. */
    sql_run(store,
            "DELETE FROM pull_events WHERE time < ? "
            "AND (kind = ? OR pr NOT IN (SELECT pr FROM proposals))",
            NUMBER(horizon), NUMBER(EVENT_COMMENT));
    return deleted;
}

int prune_store(Store *store, const Config *config, gint64 now)
{
    gint64 retention = config->store.retention;
    g_autofree char *stamp =
        g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT, now / DAY, retention);
    g_autofree char *last_stamp = store_get(store, "pruned");
    if (g_strcmp0(stamp, last_stamp) == 0)
        return 0;
    store_set(store, "pruned", stamp);
    sql_run(store, "DELETE FROM sent WHERE time < ?", NUMBER(now - BOUNCE_LIMIT));
    sql_run(
        store,
        "DELETE FROM recipients WHERE last_cutoff < ? AND id NOT IN (SELECT recipient FROM rules)",
        NUMBER(now - LEFT_LIMIT));
    if (retention && !config->digest.to) /* if the list is mailed again, it starts afresh */
        sql_run(store, "DELETE FROM recipients WHERE is_list AND last_cutoff < ?",
                NUMBER(now - retention));
    return retention ? prune_reports(store, prune_horizon(store, retention, now)) : 0;
}
