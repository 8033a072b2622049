#include "store/revisions.h"

#include "base/moment.h"
#include "store/sql.h"

#define ADD_FOR(reports)                                                                           \
    "WITH changed (report) AS (" reports "), "                                                     \
    "seen AS (SELECT * FROM sightings WHERE report IN changed), "                                  \
    "filed AS (SELECT * FROM failures WHERE report IN changed), "                                  \
    "named (pull) AS (SELECT pull FROM seen UNION SELECT pull FROM filed UNION "                   \
    "SELECT pull FROM suspects WHERE (report, cause) IN (SELECT head, cause FROM seen)) "          \
    "REPLACE INTO revisions (kind, name) SELECT ?2, incident FROM seen "                           \
    "UNION SELECT ?3, cause FROM seen UNION SELECT ?4, pull FROM named "                           \
    "UNION SELECT ?5, author FROM pulls WHERE name IN named AND author NOT NULL "                  \
    "UNION SELECT ?6, builder FROM filed UNION SELECT ?7, time / ?8 FROM filed"
#define KINDS                                                                                      \
    NUMBER(REVISED_INCIDENT), NUMBER(REVISED_CAUSE), NUMBER(REVISED_PULL), NUMBER(REVISED_AUTHOR), \
        NUMBER(REVISED_BUILDER), NUMBER(REVISED_HOUR), NUMBER(HOUR)

void revisions_add(Store *store, RevisedKind kind, const char *name)
{
    sql_run(store, "REPLACE INTO revisions (kind, name) VALUES (?, ?)", NUMBER(kind), TEXT(name));
}

void revisions_add_report(Store *store, gint64 serial)
{
    sql_run(store, ADD_FOR("SELECT ?1"), NUMBER(serial), KINDS);
}

void revisions_add_dirty_reports(Store *store, int kind)
{
    sql_run(store, ADD_FOR("SELECT time FROM dirty WHERE kind = ?1"), NUMBER(kind), KINDS);
}

gint64 revisions_latest(Store *store)
{
    return sql_value(store, "SELECT max(revision) FROM revisions", NO_VALUES);
}

GPtrArray *revisions_since(Store *store, RevisedKind kind, gint64 after)
{
    return sql_texts(store, "SELECT name FROM revisions WHERE revision > ? AND +kind = ?",
                     NUMBER(after), NUMBER(kind));
}
