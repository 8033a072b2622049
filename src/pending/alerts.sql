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

    /* A search for alerts leaves a mark, and any change that may call for an alert wipes it. */
    "CREATE TABLE alert_mark (since INTEGER NOT NULL, until INTEGER NOT NULL);"
#define ALERT_WIPE(table, event, condition)                                                        \
    "CREATE TRIGGER alert_" table "_" event " AFTER " event " ON " table condition                 \
    " BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;"
    ALERT_WIPE("causes", "insert", "")
    ALERT_WIPE("reports", "update", "")
    ALERT_WIPE("recoveries", "insert", "")
    ALERT_WIPE("recoveries", "update", "")
    ALERT_WIPE("commits", "insert", "")
    ALERT_WIPE("pull_facts", "insert", SITE_IF_REPORTED)
    ALERT_WIPE("changes", "insert", "")
    ALERT_WIPE("failed_builds", "update", "")
    ALERT_WIPE("repeats", "insert", "")
    ALERT_WIPE("repeats", "update", "")
    ALERT_WIPE("build_links", "insert", "")
    ALERT_WIPE("rules", "insert", "")
    ALERT_WIPE("rules", "update", "")

    "ALTER TABLE sent ADD COLUMN bounced INTEGER NOT NULL DEFAULT 0;"
    "CREATE TABLE refusals (address TEXT NOT NULL, time INTEGER NOT NULL,"
    " of_address INTEGER NOT NULL, PRIMARY KEY (address, time)) WITHOUT ROWID;"
    "CREATE INDEX refusals_by_time ON refusals (time);"
