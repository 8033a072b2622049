#include "store/prune.h"

#include "base/list.h"
#include "model/incident.h"
#include "model/pull_event.h"
#include "store/builds.h"
#include "store/delivered.h"
#include "store/dirty.h"
#include "store/revisions.h"
#include "store/sql.h"

#define BOUNCE_LIMIT (30 * DAY)
#define LEFT_LIMIT (3 * WEEK)
#define STUCK_LIMIT (30 * DAY)
#define PASS_LIMIT (35 * DAY)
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

/* A breakage is kept whole for as long as it is open or red, or has a report that is kept. */
#define EXPIRED                                                                                    \
    "SELECT serial FROM reports WHERE time < ?1 AND NOT EXISTS (SELECT 1 FROM sightings "          \
    "CROSS JOIN incidents ON id = incident WHERE report = serial AND incidents.verdict < ?2 "      \
    "AND (last >= ?1 OR red))"

/* Lets the incidents that lose their first reports keep their ids. */
static void keep_ids(Store *store, gint64 horizon)
{
    sql_run(store,
            "REPLACE INTO deleted_series SELECT cause, began, (SELECT max(time) FROM causes "
            "WHERE causes.id = cause AND time < ?1) AS deleted FROM incidents "
            "WHERE last >= ?1 AND began < ?1 AND verdict = ?2 AND deleted NOT NULL",
            NUMBER(horizon), NUMBER(VERDICT_RECURRING));
    sql_run(store, "UPDATE OR REPLACE flake_ends SET seen = 0 WHERE seen BETWEEN 1 AND ? - 1",
            NUMBER(horizon));
    g_autoptr(GArray) holders = sql_numbers(
        store,
        "UPDATE incident_ids SET report = coalesce((SELECT later.report FROM sightings AS own "
        "CROSS JOIN sightings AS later USING (incident) WHERE own.report = incident_ids.report "
        "AND own.cause = incident_ids.cause AND later.first >= ?1 ORDER BY later.first), report) "
        "WHERE report IN (" EXPIRED ") RETURNING report",
        NUMBER(horizon), NUMBER(VERDICT_RECURRING));
    for (guint i = 0; i < holders->len; i++)
        revisions_add_report(store, g_array_index(holders, gint64, i));
}

static int prune_reports(Store *store, gint64 horizon)
{
    keep_ids(store, horizon);
    g_autoptr(GArray) serials =
        sql_numbers(store, EXPIRED, NUMBER(horizon), NUMBER(VERDICT_RECURRING));
    for (guint i = 0; i < serials->len; i++) {
        gint64 serial = g_array_index(serials, gint64, i);
        dirty_add_report(store, serial);
        sql_run(store, "DELETE FROM reports WHERE serial = ?", NUMBER(serial));
    }
    sql_run(store, "DELETE FROM set_aside WHERE time < ?", NUMBER(horizon));
    return (int)serials->len;
}

static void prune_commits(Store *store, gint64 horizon)
{
#define UNNEEDED                                                                                   \
    " FROM all_commits WHERE time < ?1 AND repository = '' "                                       \
    "AND (pr = 0 OR unconfirmed OR pr NOT IN (SELECT pr FROM reports UNION SELECT value FROM notes))"
    g_autoptr(GPtrArray) shas =
        sql_texts(store,
                  "SELECT sha" UNNEEDED " UNION SELECT sha FROM changes WHERE time < ?1 "
                  "UNION SELECT sha FROM test_changes WHERE time < ?1",
                  NUMBER(horizon));
    EACH (const char, sha, shas)
        dirty_add_commit(store, sha);
    sql_run(store, "DELETE" UNNEEDED, NUMBER(horizon));
    sql_run(store, "DELETE FROM mentions WHERE sha NOT IN (SELECT sha FROM all_commits)",
            NO_VALUES);
    sql_run(store, "DELETE FROM changes WHERE time < ?", NUMBER(horizon));
    sql_run(store, "DELETE FROM test_changes WHERE time < ?", NUMBER(horizon));
}

static void prune_pulls(Store *store, gint64 horizon)
{
    g_auto(Query) facts =
        sql_query(store,
                  "DELETE FROM all_pull_facts WHERE time < ? AND repository = '' "
                  "AND pr NOT IN (SELECT pr FROM reports) RETURNING pr, name, address",
                  NUMBER(horizon - REVIEW_LIMIT));
    while (sql_next(&facts)) {
        dirty_add_pull(store, NULL, sql_int(&facts, 0));
        dirty_add_person(store, sql_peek(&facts, 1));
        dirty_add_person(store, sql_peek(&facts, 2));
    }
    sql_run(store, "DELETE FROM proposals WHERE pr NOT IN (SELECT pr FROM all_pull_facts)",
            NO_VALUES);
    /* A proposal that was closed must not come open again. No comment from before a breakage is
     * shown, so these change no output. */
    sql_run(store,
            "DELETE FROM pull_events WHERE time < ? "
            "AND (kind = ? OR pr NOT IN (SELECT pr FROM proposals))",
            NUMBER(horizon), NUMBER(EVENT_COMMENT));
    sql_run(store, "DELETE FROM comment_notes WHERE time < ?", NUMBER(horizon));
}

static int prune_evidence(Store *store, gint64 horizon, gint64 now)
{
    int deleted = prune_reports(store, horizon);
    gint64 oldest =
        sql_value(store, "SELECT min(?1, coalesce(min(time), ?1)) FROM reports", NUMBER(horizon));
    prune_commits(store, oldest - WEEK);
    prune_pulls(store, oldest);
    builds_prune(store, MIN(oldest - WEEK, now - PASS_LIMIT), 0);
    /* The builds that stay must not give the deleted reports again. */
    sql_run(store, "UPDATE builders SET watched_since = max(watched_since, ?) WHERE watched_since",
            NUMBER(horizon));
    dirty_prune(store);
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
    builds_prune(store, 0, now - PASS_LIMIT);
    return retention ? prune_evidence(store, prune_horizon(store, retention, now), now) : 0;
}
