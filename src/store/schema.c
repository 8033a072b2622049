#include "store/schema.h"

#include <stddef.h>

/* The files of these names, compiled in. */
extern const char schema_sql[], format3_sql[];

// clang-format off
#define IF_REPORTED " WHEN EXISTS (SELECT 1 FROM reports WHERE pr = new.pr AND pr != 0)"
/* A search for alerts leaves a mark, and any change that may call for an alert wipes it. */
#define ALERT_WIPE(table, event, condition)                                                        \
    "CREATE TRIGGER alert_" table "_" event " AFTER " event " ON " table condition                 \
    " BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;"

const char *const schema_steps[] = {
    schema_sql,

    /* Format 2. A build's number is no longer unique, and SQLite can drop that constraint only with
     * its table. The counter of serials, the indexes and the triggers go with the table. */
    "CREATE TABLE old_reports AS SELECT * FROM reports;"
    "UPDATE sqlite_sequence SET name = 'old_reports' WHERE name = 'reports';"
    "DROP TABLE reports;"
    "CREATE TABLE reports (serial INTEGER PRIMARY KEY AUTOINCREMENT,"
    " master TEXT NOT NULL, builder TEXT NOT NULL, number INTEGER NOT NULL, time INTEGER NOT NULL,"
    " url TEXT, worker TEXT, project TEXT, step TEXT, from_list INTEGER,"
    " pr INTEGER, pr_url TEXT, title TEXT, tags TEXT, log_url TEXT, repository TEXT);"
    "UPDATE sqlite_sequence SET name = 'reports' WHERE name = 'old_reports';"
    "INSERT INTO reports SELECT *, NULL FROM old_reports;"
    "DROP TABLE old_reports;"
    "CREATE INDEX reports_by_build ON reports (master, builder, number);"
    "CREATE INDEX reports_by_time ON reports (time);"
    "CREATE INDEX reports_by_pr ON reports (pr, time);"

    /* The site's mark gives way to a log, whose triggers exist only while a site is kept. */
    "DROP TRIGGER site_report_mails_insert; DROP TRIGGER site_full_logs_insert;"
    "DROP TRIGGER site_full_logs_update; DROP TRIGGER site_recoveries_insert;"
    "DROP TRIGGER site_recoveries_update; DROP TRIGGER site_recoveries_delete;"
    "DROP TRIGGER site_commits_insert; DROP TRIGGER site_commits_update;"
    "DROP TRIGGER site_commits_delete; DROP TRIGGER site_mentions_insert;"
    "DROP TRIGGER site_pull_facts_insert; DROP TRIGGER site_pull_facts_update;"
    "DROP TABLE site_mark;"
    "CREATE TABLE site_changes (key TEXT, time INTEGER);"

    /* Evidence. */
    "ALTER TABLE copies ADD COLUMN time INTEGER;"
    "ALTER TABLE copies ADD COLUMN pr_url TEXT;"
    "UPDATE copies SET (time, pr_url) = (SELECT time, pr_url FROM reports WHERE serial = report);"
    "ALTER TABLE causes ADD COLUMN outside_path TEXT;"

    "CREATE TABLE former_commits AS SELECT '' AS repository, * FROM commits LIMIT 0;"
    "CREATE TABLE former_pull_facts AS SELECT '' AS repository, * FROM pull_facts LIMIT 0;"

    "CREATE INDEX commits_by_time ON commits (time);"
    "CREATE INDEX commits_by_title ON commits (title, time);"
    "CREATE INDEX red_recoveries ON recoveries (report) WHERE state = 'red';"
    "CREATE INDEX logins_by_address ON pull_facts (address COLLATE NOCASE, login COLLATE NOCASE)"
    " WHERE login NOT NULL;"
    "CREATE INDEX logins_by_name ON pull_facts (name COLLATE NOCASE, login COLLATE NOCASE)"
    " WHERE login NOT NULL;"

    "ALTER TABLE pull_facts ADD COLUMN title TEXT;"
    "ALTER TABLE former_pull_facts ADD COLUMN title TEXT;"
    "CREATE TABLE proposals (key TEXT NOT NULL, pr INTEGER NOT NULL, PRIMARY KEY (key, pr))"
    " WITHOUT ROWID;"
    "CREATE INDEX proposals_by_pr ON proposals (pr);"
    "CREATE TABLE pull_events (pr INTEGER NOT NULL, repository TEXT NOT NULL COLLATE NOCASE,"
    " time INTEGER NOT NULL, kind INTEGER NOT NULL, login TEXT NOT NULL, lossy INTEGER NOT NULL,"
    " text TEXT, PRIMARY KEY (pr, repository, time, kind, login)) WITHOUT ROWID;"

    "CREATE TABLE test_changes (path TEXT NOT NULL, time INTEGER NOT NULL, sha TEXT NOT NULL,"
    " project TEXT NOT NULL, PRIMARY KEY (path, time, sha, project)) WITHOUT ROWID;"

    /* Sources. */
    "ALTER TABLE sources ADD COLUMN problem_code INTEGER;"
    "ALTER TABLE sources ADD COLUMN last_try INTEGER;"
    "ALTER TABLE sources ADD COLUMN skipped INTEGER;"
    "CREATE TABLE mail_counts (source TEXT NOT NULL, type TEXT NOT NULL, count INTEGER NOT NULL,"
    " PRIMARY KEY (source, type)) WITHOUT ROWID;"
    "CREATE TABLE undated_mails (mail_key TEXT PRIMARY KEY, time INTEGER NOT NULL) WITHOUT ROWID;"

    /* Watching Buildbot. */
    "CREATE TABLE watch_cursors (master TEXT NOT NULL, since INTEGER NOT NULL,"
    " build INTEGER NOT NULL, build_time INTEGER NOT NULL, change INTEGER NOT NULL,"
    " change_time INTEGER NOT NULL, asked INTEGER NOT NULL, answered INTEGER NOT NULL, problem TEXT);"

    "CREATE TABLE changes (position INTEGER PRIMARY KEY AUTOINCREMENT, sha TEXT NOT NULL UNIQUE,"
    " time INTEGER NOT NULL, projects TEXT, address TEXT);"

    "CREATE TABLE builds (id INTEGER PRIMARY KEY, builder_id INTEGER NOT NULL, number INTEGER NOT NULL,"
    " started INTEGER NOT NULL, ended INTEGER NOT NULL, result INTEGER NOT NULL, revision TEXT,"
    " projects TEXT, worker TEXT);"
    "CREATE INDEX builds_by_builder ON builds (builder_id, started, number);"

    "CREATE TABLE builders (name TEXT PRIMARY KEY, number INTEGER NOT NULL DEFAULT 0,"
    " started INTEGER NOT NULL DEFAULT 0, ended INTEGER NOT NULL DEFAULT 0,"
    " position INTEGER NOT NULL DEFAULT 0, base INTEGER NOT NULL DEFAULT 0,"
    " red_since INTEGER NOT NULL DEFAULT 0, last_failed INTEGER NOT NULL DEFAULT 0,"
    " green_revision TEXT, green_time INTEGER NOT NULL DEFAULT 0,"
    " green_duration INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;"

    "CREATE TABLE failed_builds (id INTEGER PRIMARY KEY,"
    " report INTEGER UNIQUE REFERENCES reports ON DELETE CASCADE, builder TEXT NOT NULL,"
    " number INTEGER NOT NULL, url TEXT NOT NULL, time INTEGER NOT NULL, worker TEXT, projects TEXT,"
    " base INTEGER NOT NULL, position INTEGER NOT NULL, turns_red INTEGER NOT NULL,"
    " is_exception INTEGER NOT NULL, unread INTEGER NOT NULL DEFAULT 1,"
    " tries INTEGER NOT NULL DEFAULT 0, asked INTEGER NOT NULL DEFAULT 0, problem TEXT, step TEXT,"
    " has_more_causes INTEGER NOT NULL DEFAULT 0, gone INTEGER, green_url TEXT, green_time INTEGER,"
    " green_position INTEGER, next_passed INTEGER, followers INTEGER NOT NULL DEFAULT 0,"
    " followed_until INTEGER NOT NULL DEFAULT 0, must_read INTEGER NOT NULL DEFAULT 0);"
    "CREATE INDEX failed_builds_by_builder ON failed_builds (builder, green_url);"
    "CREATE INDEX failed_builds_by_position ON failed_builds (position, base);"
    "CREATE INDEX unread_builds ON failed_builds (id) WHERE unread;"

    "CREATE TABLE repeats (report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,"
    " id TEXT NOT NULL, count INTEGER NOT NULL, position INTEGER NOT NULL,"
    " PRIMARY KEY (report, id)) WITHOUT ROWID;"

    "CREATE TABLE build_links (build TEXT NOT NULL, pr INTEGER NOT NULL, time INTEGER NOT NULL,"
    " PRIMARY KEY (build, pr, time)) WITHOUT ROWID;"

    /* Subscriptions and refused mail. */
    "ALTER TABLE recipients ADD COLUMN generation INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE replies ADD COLUMN content TEXT;"
    "ALTER TABLE sent ADD COLUMN bounced INTEGER NOT NULL DEFAULT 0;"
    "CREATE TABLE refusals (address TEXT NOT NULL, time INTEGER NOT NULL,"
    " of_address INTEGER NOT NULL, PRIMARY KEY (address, time)) WITHOUT ROWID;"
    "CREATE INDEX refusals_by_time ON refusals (time);"

    /* Alerts. */
    "ALTER TABLE rules ADD COLUMN alert INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE request_changes ADD COLUMN alert INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE outbox ADD COLUMN is_alert INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE outbox ADD COLUMN follows TEXT;"

    "ALTER TABLE recipients ADD COLUMN late_limit INTEGER;"
    "ALTER TABLE recipients ADD COLUMN carried_since INTEGER NOT NULL DEFAULT 0;"
    "UPDATE recipients SET carried_since = last_cutoff - 7 * 86400;"
    "CREATE TABLE carried_reverts (recipient INTEGER NOT NULL REFERENCES recipients ON DELETE CASCADE,"
    " sha TEXT NOT NULL, time INTEGER NOT NULL, PRIMARY KEY (recipient, sha)) WITHOUT ROWID;"
    /* Reverts in periods that are closed are no news. */
    "INSERT INTO carried_reverts SELECT id, sha, time FROM commits CROSS JOIN recipients"
    " WHERE (title LIKE '%revert%' OR message LIKE '%revert%')"
    " AND time >= carried_since AND time < last_cutoff;"

    "CREATE TABLE alerts (id INTEGER PRIMARY KEY,"
    " recipient INTEGER NOT NULL REFERENCES recipients ON DELETE CASCADE, kind INTEGER NOT NULL,"
    " topic TEXT, made INTEGER NOT NULL, report INTEGER NOT NULL, cause TEXT, message_id TEXT,"
    " subject TEXT, is_open INTEGER NOT NULL);"
    "CREATE INDEX alerts_by_recipient ON alerts (recipient);"
    "CREATE TABLE arrivals (serial INTEGER PRIMARY KEY, time INTEGER NOT NULL);"

    "CREATE TABLE alert_mark (since INTEGER NOT NULL, until INTEGER NOT NULL);"
    ALERT_WIPE("causes", "insert", "")
    ALERT_WIPE("reports", "update", "")
    ALERT_WIPE("recoveries", "insert", "")
    ALERT_WIPE("recoveries", "update", "")
    ALERT_WIPE("commits", "insert", "")
    ALERT_WIPE("pull_facts", "insert", IF_REPORTED)
    ALERT_WIPE("changes", "insert", "")
    ALERT_WIPE("failed_builds", "update", "")
    ALERT_WIPE("repeats", "insert", "")
    ALERT_WIPE("repeats", "update", "")
    ALERT_WIPE("build_links", "insert", "")
    ALERT_WIPE("rules", "insert", "")
    ALERT_WIPE("rules", "update", ""),

    format3_sql,
    NULL,
};
// clang-format on
