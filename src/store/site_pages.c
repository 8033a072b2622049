#include "store/site_pages.h"

#include "base/list.h"
#include "model/incident.h"
#include "store/site_cause.h"

#include <unistd.h>

#define SHOWN_PULLS                                                                                \
    "(SELECT * FROM pulls WHERE ?1 OR name IN (SELECT pull FROM failures WHERE is_shown(report) "  \
    "UNION ALL SELECT pull FROM suspects WHERE is_shown(report)))"
#define IS_SHOWN "EXISTS (SELECT 1 FROM sightings WHERE is_shown(report) AND incident = id)"
#define BUILDER_COUNT                                                                              \
    "(builders != '') + length(builders) - length(replace(builders, char(10), ''))"
#define PR_COUNT "(prs != '') + length(prs) - length(replace(prs, char(10), ''))"

GPtrArray *site_pages_names(Store *store, RevisedKind kind, gboolean is_whole)
{
    /* In the order of time, neighbours show the same incidents, which are then read only once. */
    switch (kind) {
    case REVISED_INCIDENT:
        return sql_texts(
            store,
            "SELECT id FROM (SELECT incident AS id, first FROM sightings WHERE is_shown(report) "
            "UNION ALL SELECT id, NULL FROM incident_ids WHERE is_shown(report)) "
            "GROUP BY id ORDER BY min(first)",
            NO_VALUES);
    case REVISED_CAUSE:
        return sql_texts(store,
                         "SELECT cause FROM sightings WHERE is_shown(report) "
                         "UNION SELECT id FROM former_ids WHERE is_shown(report)",
                         NO_VALUES);
    case REVISED_PULL:
        return sql_texts(store, "SELECT name FROM " SHOWN_PULLS " ORDER BY first_report",
                         NUMBER(is_whole));
    case REVISED_AUTHOR:
        return sql_texts(store,
                         "SELECT author FROM " SHOWN_PULLS " WHERE author NOT NULL UNION "
                         "SELECT author_name FROM pulls WHERE ?1 AND author_name != author",
                         NUMBER(is_whole));
    case REVISED_BUILDER:
        /* Every update lists the builders, so this steps from one to the next in the index. */
        return sql_texts(
            store,
            "WITH RECURSIVE each (name) AS (SELECT min(builder) FROM failures UNION ALL "
            "SELECT (SELECT min(builder) FROM failures WHERE builder > name) "
            "FROM each WHERE name NOT NULL) SELECT name FROM each "
            "WHERE EXISTS (SELECT 1 FROM failures WHERE is_shown(report) AND builder = name) "
            "UNION SELECT name FROM builders WHERE ?",
            NUMBER(is_whole));
    default:
        return sql_texts(store,
                         "SELECT time / ?1 FROM failures WHERE is_shown(report) "
                         "UNION SELECT time / ?1 FROM former_times WHERE is_shown(report)",
                         NUMBER(HOUR));
    }
}

GPtrArray *site_pages_authors_called(Store *store, const char *key)
{
    return sql_texts(
        store,
        "WITH own AS (SELECT author FROM pulls WHERE author = ?1 LIMIT 1) "
        "SELECT author FROM own UNION SELECT author FROM pulls WHERE author_name = ?1 "
        "AND author NOT NULL AND NOT instr(?1, '@') AND NOT EXISTS (SELECT 1 FROM own)",
        TEXT(key));
}

char *site_pages_last_pull_of(Store *store, const char *author)
{
    g_auto(Query) row = sql_query(
        store,
        "SELECT name FROM pulls WHERE author = ? ORDER BY first_report DESC, name DESC LIMIT 1",
        TEXT(author));
    return sql_next(&row) ? sql_text(&row, 0) : NULL;
}

GPtrArray *site_pages_renamed_causes(Store *store, const char *former_id)
{
    GPtrArray *causes = list_new(cause_free);
    g_auto(Query) row = sql_query(store,
                                  "SELECT " SITE_CAUSE
                                  ", max(time) FROM former_ids CROSS JOIN causes USING (report) "
                                  "WHERE former_ids.id = ? AND position = 0 AND is_shown(report) "
                                  "GROUP BY causes.id ORDER BY count(*) DESC, causes.id",
                                  TEXT(former_id));
    while (sql_next(&row))
        g_ptr_array_add(causes, site_cause_read(&row, 0));
    return causes;
}

static void past_incident_free(PastIncident *incident)
{
    g_free(incident->id);
    g_free(incident->culprit);
    g_free(incident);
}

GPtrArray *site_pages_incidents_of(Store *store, const char *cause, guint most, gint64 as_of)
{
    GPtrArray *incidents = list_new(past_incident_free);
    g_auto(Query) row =
        sql_query(store,
                  "SELECT id, verdict, state, red, last, first, culprit, " BUILDER_COUNT
                  " FROM incidents WHERE cause = ? AND " IS_SHOWN " ORDER BY last DESC, id LIMIT ?",
                  TEXT(cause), NUMBER(most));
    while (sql_next(&row)) {
        PastIncident incident = {
            sql_text(&row, 0),
            (guint)sql_int(&row, 1) % VERDICT_COUNT,
            incident_state_at(sql_int(&row, 2), sql_int(&row, 3), sql_number(&row, 4), as_of),
            sql_number(&row, 5),
            sql_text(&row, 6),
            sql_int(&row, 7)};
        g_ptr_array_add(incidents, g_memdup2(&incident, sizeof incident));
    }
    return incidents;
}

gint64 site_pages_flake_since(Store *store, const char *cause)
{
    return sql_value(
        store,
        "SELECT since FROM incidents WHERE cause = ?1 AND +verdict = ?2 AND EXISTS "
        "(SELECT 1 FROM sightings WHERE is_shown(report) AND incident = id AND first >= since) "
        "ORDER BY last DESC",
        TEXT(cause), NUMBER(VERDICT_RECURRING));
}

static void flake_rank_free(FlakeRank *flake)
{
    cause_free(flake->cause);
    g_ptr_array_unref(flake->builders);
    g_free(flake);
}

static GPtrArray *read_flakes(Query query)
{
    g_auto(Query) row = query;
    GPtrArray *flakes = list_new(flake_rank_free);
    while (sql_next(&row)) {
        FlakeRank flake = {site_cause_read(&row, 5), sql_number(&row, 0), sql_int(&row, 1),
                           sql_int(&row, 2),         list_new(g_free),    sql_int(&row, 4)};
        sql_lines(&row, 3, flake.builders);
        g_ptr_array_add(flakes, g_memdup2(&flake, sizeof flake));
    }
    return flakes;
}

/* Follows a table `flake` with the columns of a FlakeRank, and a report that shows the cause. */
#define FROM_FLAKE                                                                                 \
    "SELECT last, prs, reports, builders, ended, " SITE_CAUSE " FROM flake "                       \
    "CROSS JOIN causes ON causes.report = flake.report AND +causes.id = cause "

GPtrArray *site_pages_flakes(Store *store, gint64 recent, guint most)
{
    return read_flakes(sql_query(
        store,
        "WITH flake AS (SELECT cause, lead AS report, max(last) AS last, " PR_COUNT " AS prs, "
        "reports, builders, iif(closed_by IS NULL, 0, state) AS ended "
        "FROM (SELECT * FROM incidents WHERE verdict = ? AND " IS_SHOWN
        " ORDER BY last DESC, id LIMIT ?) GROUP BY cause) " FROM_FLAKE
        "ORDER BY last < ?, prs DESC, reports DESC, cause",
        NUMBER(VERDICT_RECURRING), NUMBER(most), NUMBER(recent)));
}

GPtrArray *site_pages_flakes_of(Store *store, const char *builder, gint64 since)
{
    return read_flakes(sql_query(
        store,
        "WITH flake AS (SELECT sightings.cause, report, max(time) AS last, count(*) AS reports, "
        "?1 AS builders, 0 AS ended, "
        "count(DISTINCT iif(instr(failures.pull, '#'), failures.pull, NULL)) AS prs "
        "FROM failures CROSS JOIN sightings USING (report) WHERE failures.builder = ?1 "
        "AND time >= ?2 AND position = 0 AND sightings.verdict = ?3 AND is_shown(report) "
        "GROUP BY sightings.cause) " FROM_FLAKE "ORDER BY prs DESC, reports DESC, cause",
        TEXT(builder), NUMBER(since), NUMBER(VERDICT_RECURRING)));
}

void site_pages_remove_old_index(const Store *store)
{
    static const char *const endings[] = {".site", ".site-journal"};
    for (gsize i = 0; store->path && i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *path = g_strconcat(store->path, endings[i], NULL);
        unlink(path);
    }
}
