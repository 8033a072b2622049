-- Migrates format 2 to format 3. schema.sql describes the tables.

-- Format 2 made some of its triggers only while a site was kept, so they cannot be dropped by name.
PRAGMA writable_schema = ON;
DELETE FROM sqlite_master WHERE type = 'trigger';
PRAGMA writable_schema = RESET;

CREATE TABLE all_commits (
    sha TEXT NOT NULL, pr INTEGER NOT NULL, time INTEGER NOT NULL, lossy INTEGER NOT NULL,
    author TEXT, title TEXT NOT NULL, message TEXT NOT NULL, files TEXT,
    repository TEXT NOT NULL DEFAULT '', unconfirmed INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (sha, repository));
INSERT INTO all_commits SELECT *, '', 0 FROM commits ORDER BY rowid;
INSERT OR IGNORE INTO all_commits
    SELECT sha, pr, time, lossy, author, title, message, files, repository, 0 FROM former_commits;
DROP TABLE commits;
DROP TABLE former_commits;
CREATE INDEX commits_by_pr ON all_commits (pr);
CREATE INDEX commits_by_time ON all_commits (time);
CREATE INDEX commits_by_title ON all_commits (title, time);
CREATE INDEX mailed_commits ON all_commits (time) WHERE lossy >= 0;
CREATE VIEW commits AS
    SELECT rowid AS arrival, sha, pr, time, author, title, message, files FROM all_commits
    WHERE repository = '' AND NOT unconfirmed;

CREATE TABLE old_mentions AS SELECT * FROM mentions;
DROP TABLE mentions;
CREATE TABLE mentions (key TEXT NOT NULL, sha TEXT NOT NULL, PRIMARY KEY (key, sha)) WITHOUT ROWID;
INSERT INTO mentions SELECT * FROM old_mentions;
DROP TABLE old_mentions;
CREATE INDEX mentions_by_sha ON mentions (sha);

CREATE TABLE all_pull_facts (
    pr INTEGER NOT NULL, origin INTEGER NOT NULL, time INTEGER NOT NULL, lossy INTEGER NOT NULL,
    name TEXT, login TEXT, address TEXT, message TEXT, files TEXT, title TEXT,
    repository TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (pr, origin, repository));
INSERT INTO all_pull_facts SELECT *, '' FROM pull_facts ORDER BY rowid;
INSERT OR IGNORE INTO all_pull_facts
    SELECT pr, origin, time, lossy, name, login, address, message, files, title, repository
    FROM former_pull_facts;
DROP TABLE pull_facts;
DROP TABLE former_pull_facts;
CREATE INDEX logins_by_address ON all_pull_facts (address COLLATE NOCASE, login COLLATE NOCASE)
    WHERE login NOT NULL;
CREATE INDEX logins_by_name ON all_pull_facts (name COLLATE NOCASE, login COLLATE NOCASE)
    WHERE login NOT NULL;
CREATE VIEW pull_facts AS
    SELECT rowid AS arrival, pr, origin, time, name, login, address, message, files, title
    FROM all_pull_facts WHERE repository = '';

-- Format 1 kept the SMTP server's URL, which may hold a login, in the reason for a suspension.
UPDATE recipients SET suspended = replace(suspended, url, 'the mail server') FROM (
    SELECT id AS owner, rtrim(substr(rest, 1, instr(rest || ' ', ' ') - 1), ':') AS url FROM (
        SELECT id, substr(suspended, max(instr(lower(suspended), 'smtp://'),
                                         instr(lower(suspended), 'smtps://'))) AS rest
        FROM recipients WHERE suspended LIKE '%smtp://%' OR suspended LIKE '%smtps://%'))
    WHERE id = owner;

CREATE TRIGGER alert_causes_insert AFTER insert ON causes
    BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_reports_update AFTER update ON reports
    BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_recoveries_insert AFTER insert ON recoveries
    BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_recoveries_update AFTER update ON recoveries
    BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_all_commits_insert AFTER insert ON all_commits
    BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_all_commits_update AFTER update ON all_commits
    BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_all_pull_facts_insert AFTER insert ON all_pull_facts WHEN EXISTS (SELECT 1 FROM reports WHERE pr = new.pr AND pr != 0)
    BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_changes_insert AFTER insert ON changes
    BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_failed_builds_update AFTER update ON failed_builds
    BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_repeats_insert AFTER insert ON repeats
    BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_repeats_update AFTER update ON repeats
    BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_build_links_insert AFTER insert ON build_links
    BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_rules_insert AFTER insert ON rules
    BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
CREATE TRIGGER alert_rules_update AFTER update ON rules
    BEGIN DELETE FROM alert_mark WHERE since NOT NULL; END;
