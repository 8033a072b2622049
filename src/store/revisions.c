#include "store/revisions.h"

#include "base/moment.h"
#include "model/incident.h"
#include "store/sql.h"

#define REVISING_ALL "revising all" /* in `meta` */

#define ADD_FOR(reports)                                                                           \
    "WITH changed (report) AS (" reports "), "                                                     \
    "seen AS (SELECT * FROM sightings WHERE report IN changed), "                                  \
    "filed AS (SELECT * FROM failures WHERE report IN changed), "                                  \
    "named (pull) AS (SELECT pull FROM seen UNION SELECT pull FROM filed UNION "                   \
    "SELECT pull FROM suspects WHERE (report, cause) IN (SELECT head, cause FROM seen)) "          \
    "REPLACE INTO revisions (kind, name) SELECT ?2, incident FROM seen "                           \
    "UNION SELECT ?3, cause FROM seen UNION SELECT ?4, pull FROM named "                           \
    "UNION SELECT ?5, author_name FROM pulls WHERE name IN named AND author_name != author "       \
    "UNION SELECT ?5, author FROM pulls WHERE name IN named AND author NOT NULL "                  \
    "UNION SELECT ?2, id FROM incident_ids WHERE report IN changed "                               \
    "UNION SELECT ?3, id FROM former_ids WHERE report IN changed "                                 \
    "UNION SELECT ?7, time / ?8 FROM former_times WHERE report IN changed "                        \
    "UNION SELECT ?6, builder FROM filed UNION SELECT ?7, time / ?8 FROM filed"
#define KINDS                                                                                      \
    NUMBER(REVISED_INCIDENT), NUMBER(REVISED_CAUSE), NUMBER(REVISED_PULL), NUMBER(REVISED_AUTHOR), \
        NUMBER(REVISED_BUILDER), NUMBER(REVISED_HOUR), NUMBER(HOUR)

static void add(Store *store, const char *statement, const SqlValue *values)
{
    if (!store_has(store, REVISING_ALL))
        sql_finish(sql_prepare_borrowing(store, statement, values));
}

void revisions_add(Store *store, RevisedKind kind, const char *name)
{
    add(store, "REPLACE INTO revisions (kind, name) VALUES (?, ?)",
        SQL_VALUES(NUMBER(kind), TEXT(name)));
}

void revisions_begin_all(Store *store)
{
    store_set(store, REVISING_ALL, "");
}

void revisions_end_all(Store *store)
{
    if (!store_has(store, REVISING_ALL))
        return;
    store_set(store, REVISING_ALL, NULL);
    revisions_add(store, REVISED_ALL, "");
}

void revisions_add_report(Store *store, gint64 serial)
{
    add(store, ADD_FOR("SELECT ?1"), SQL_VALUES(NUMBER(serial), KINDS));
}

void revisions_add_dirty_reports(Store *store, int kind)
{
    add(store, ADD_FOR("SELECT time FROM dirty WHERE kind = ?1"), SQL_VALUES(NUMBER(kind), KINDS));
}

void revisions_add_aged(Store *store, gint64 since, gint64 until, gint64 red_limit)
{
#define AGED(columns)                                                                              \
    "SELECT " columns " FROM incidents WHERE id IN ("                                              \
    "SELECT id FROM incidents WHERE last >= ?9 - ?11 AND last < ?10 - ?11 AND state = ?13 "        \
    "UNION ALL SELECT id FROM incidents INDEXED BY red_incidents "                                 \
    "WHERE red AND red_seen >= ?9 - ?12 AND red_seen < ?10 - ?12 "                                 \
    "UNION ALL SELECT incident FROM standing_notes CROSS JOIN sightings USING (report, cause) "    \
    "WHERE time > ?9 - ?14 AND time <= ?10 - ?14)"
#define AGED_ANSWERS                                                                               \
    "SELECT report FROM episodes WHERE state = 1 AND time >= ?9 - ?12 AND time < ?10 - ?12"
#define SHOWING "FROM sightings WHERE incident IN (" AGED("id") " AND +verdict != ?1)"
    const SqlValue *values =
        SQL_VALUES(NUMBER(VERDICT_RECURRING), KINDS, NUMBER(since), NUMBER(until),
                   NUMBER(INCIDENT_STALE_AFTER), NUMBER(red_limit), NUMBER(STATE_OPEN),
                   NUMBER(NOTE_CLAIM_LASTS));
    if (!sql_first_number(sql_prepare(store, AGED("1") " UNION ALL " AGED_ANSWERS, values)))
        return;
    sql_finish(sql_prepare(
        store, "REPLACE INTO revisions (kind, name) " AGED("?2, id") " UNION " AGED("?3, cause"),
        values));
    sql_finish(sql_prepare(
        store,
        ADD_FOR(AGED_ANSWERS " UNION SELECT report " SHOWING " UNION SELECT report "
                             "FROM failures WHERE pull IN (SELECT nullif(pull, '') " SHOWING ")"),
        values));
}

void revisions_add_built(Store *store, gint64 position)
{
    sql_run(store,
            "REPLACE INTO revisions (kind, name) SELECT ?2, id FROM "
            "(SELECT coalesce((SELECT time FROM changes WHERE position = ?1), 0) AS built) "
            "CROSS JOIN incidents WHERE +verdict < ?3 AND (red OR last >= built - ?4) AND "
            "coalesce((SELECT time FROM commits WHERE sha = closed_by), built) >= built",
            NUMBER(position), NUMBER(REVISED_INCIDENT), NUMBER(VERDICT_RECURRING), NUMBER(WEEK));
}

gint64 revisions_latest(Store *store)
{
    return sql_value(store, "SELECT max(revision) FROM revisions", NO_VALUES);
}

gboolean revisions_are_all_newer(Store *store, gint64 after)
{
    return sql_value(store, "SELECT revision FROM revisions WHERE kind = ?", NUMBER(REVISED_ALL)) >
           after;
}

GPtrArray *revisions_since(Store *store, RevisedKind kind, gint64 after)
{
    return sql_texts(store, "SELECT name FROM revisions WHERE revision > ? AND +kind = ?",
                     NUMBER(after), NUMBER(kind));
}
