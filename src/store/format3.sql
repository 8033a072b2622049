-- Migrates format 2 to format 3. schema.sql describes the tables.

-- Format 2 made some of its triggers only while a site was kept, so they cannot be dropped by name.
PRAGMA writable_schema = ON;
DELETE FROM sqlite_master WHERE type = 'trigger';
PRAGMA writable_schema = RESET;

ALTER TABLE causes ADD COLUMN source TEXT;

CREATE TABLE all_commits (
    sha TEXT NOT NULL, pr INTEGER NOT NULL, time INTEGER NOT NULL, lossy INTEGER NOT NULL,
    author TEXT, title TEXT NOT NULL, message TEXT NOT NULL, files TEXT,
    repository TEXT NOT NULL DEFAULT '', unconfirmed INTEGER NOT NULL DEFAULT 0, removed TEXT,
    PRIMARY KEY (sha, repository));
INSERT INTO all_commits SELECT *, '', 0, NULL FROM commits ORDER BY rowid;
INSERT OR IGNORE INTO all_commits
    SELECT sha, pr, time, lossy, author, title, message, files, repository, 0, NULL
    FROM former_commits;
DROP TABLE commits;
DROP TABLE former_commits;
CREATE INDEX commits_by_pr ON all_commits (pr);
CREATE INDEX commits_by_time ON all_commits (time, sha);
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

ALTER TABLE changes ADD COLUMN url TEXT;
ALTER TABLE reports ADD COLUMN branch TEXT;

DROP TABLE site_changes;
CREATE INDEX former_ids_by_id ON former_ids (id);
CREATE TABLE former_times (
    time INTEGER NOT NULL, report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,
    PRIMARY KEY (time, report)) WITHOUT ROWID;
CREATE INDEX former_times_by_report ON former_times (report);
DROP TABLE alert_mark;
DROP TABLE build_links;
CREATE INDEX crashes_by_test ON causes (test, time) WHERE kind IN ('crash', 'sanitizer');

CREATE TABLE pulls (
    name TEXT PRIMARY KEY, repository TEXT, number INTEGER NOT NULL, sha TEXT, title TEXT, url TEXT,
    author TEXT, author_name TEXT, login TEXT, address TEXT, contributors TEXT, files TEXT,
    first_report INTEGER NOT NULL, action INTEGER NOT NULL, resolution INTEGER NOT NULL,
    resolved_by TEXT) WITHOUT ROWID;
CREATE INDEX pulls_by_author ON pulls (author, first_report);
CREATE INDEX pulls_by_author_name ON pulls (author_name, author);

CREATE TABLE links (
    pull TEXT NOT NULL REFERENCES pulls ON DELETE CASCADE, position INTEGER NOT NULL,
    resolution INTEGER NOT NULL, sha TEXT NOT NULL, pr INTEGER NOT NULL, time INTEGER NOT NULL,
    action INTEGER NOT NULL,
    PRIMARY KEY (pull, position)) WITHOUT ROWID;
CREATE INDEX links_by_time ON links (resolution, time);

CREATE TABLE incidents (
    id TEXT PRIMARY KEY, cause TEXT NOT NULL, verdict INTEGER NOT NULL, state INTEGER NOT NULL,
    lead INTEGER NOT NULL, culprit TEXT, closed_by TEXT, first INTEGER NOT NULL,
    last INTEGER NOT NULL, began INTEGER NOT NULL, recognised INTEGER NOT NULL,
    reports INTEGER NOT NULL, batches INTEGER NOT NULL, authors INTEGER NOT NULL,
    since INTEGER NOT NULL, red INTEGER NOT NULL, green INTEGER NOT NULL,
    green_since INTEGER NOT NULL, red_seen INTEGER NOT NULL, builders TEXT NOT NULL,
    workers TEXT NOT NULL, prs TEXT NOT NULL, parts TEXT NOT NULL);
CREATE INDEX incidents_by_cause ON incidents (cause, last);
CREATE INDEX incidents_by_time ON incidents (last);
CREATE INDEX incidents_by_culprit ON incidents (culprit) WHERE culprit NOT NULL;
CREATE INDEX red_incidents ON incidents (last) WHERE red;
CREATE INDEX incidents_by_verdict ON incidents (verdict, last);

CREATE TABLE sightings (
    cause TEXT NOT NULL, first INTEGER NOT NULL,
    report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, builder TEXT NOT NULL,
    head INTEGER NOT NULL, incident TEXT NOT NULL, verdict INTEGER NOT NULL, pull TEXT NOT NULL,
    notable INTEGER NOT NULL, width INTEGER, findings TEXT, candidates TEXT,
    singled_by_rank INTEGER, recognised INTEGER, flake_end INTEGER NOT NULL,
    is_proof INTEGER NOT NULL,
    PRIMARY KEY (cause, first, report)) WITHOUT ROWID;
CREATE UNIQUE INDEX sightings_by_report ON sightings (report, cause);
CREATE INDEX sightings_by_incident ON sightings (incident, first);
CREATE INDEX sightings_by_pull ON sightings (pull) WHERE pull != '';

CREATE TABLE suspects (
    report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, cause TEXT NOT NULL,
    position INTEGER NOT NULL, pull TEXT NOT NULL, relation TEXT NOT NULL,
    PRIMARY KEY (report, cause, position)) WITHOUT ROWID;
CREATE INDEX suspects_by_pull ON suspects (pull);

CREATE TABLE flake_ends (
    cause TEXT NOT NULL, seen INTEGER NOT NULL, sha TEXT NOT NULL, state INTEGER NOT NULL,
    time INTEGER NOT NULL, position INTEGER NOT NULL,
    PRIMARY KEY (cause, seen, sha, state)) WITHOUT ROWID;

CREATE TABLE failures (
    report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, position INTEGER NOT NULL,
    time INTEGER NOT NULL, builder TEXT NOT NULL, pull TEXT NOT NULL, cause TEXT NOT NULL,
    deciding_report INTEGER NOT NULL, deciding_cause TEXT NOT NULL, incident TEXT NOT NULL,
    verdict INTEGER NOT NULL,
    PRIMARY KEY (report, position)) WITHOUT ROWID;
CREATE INDEX failures_by_pull ON failures (pull, time);
CREATE INDEX failures_by_time ON failures (time, verdict, builder, pull);
CREATE INDEX failures_by_builder ON failures (builder, time, verdict);

CREATE TABLE scores (
    report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, question TEXT NOT NULL,
    until INTEGER NOT NULL, answer TEXT NOT NULL,
    PRIMARY KEY (report, question)) WITHOUT ROWID;
CREATE INDEX scores_by_time ON scores (until);

CREATE TABLE dirty (
    kind INTEGER NOT NULL, subject TEXT NOT NULL, time INTEGER NOT NULL, touched INTEGER NOT NULL,
    PRIMARY KEY (kind, subject, time)) WITHOUT ROWID;
CREATE TABLE dependencies (
    key INTEGER NOT NULL, until INTEGER NOT NULL, kind INTEGER NOT NULL, subject TEXT NOT NULL,
    time INTEGER NOT NULL, since INTEGER NOT NULL,
    PRIMARY KEY (key, until, kind, subject, time, since)) WITHOUT ROWID;

CREATE TABLE revisions (
    revision INTEGER PRIMARY KEY AUTOINCREMENT, kind INTEGER NOT NULL, name TEXT NOT NULL,
    UNIQUE (kind, name));

CREATE TABLE incident_ids (
    id TEXT PRIMARY KEY, report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,
    cause TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX incident_ids_by_report ON incident_ids (report);

CREATE TABLE deleted_series (
    cause TEXT PRIMARY KEY, first INTEGER NOT NULL, last INTEGER NOT NULL) WITHOUT ROWID;

ALTER TABLE reports ADD COLUMN built INTEGER NOT NULL DEFAULT 0;
ALTER TABLE reports ADD COLUMN projects TEXT;
ALTER TABLE reports ADD COLUMN is_log_cut INTEGER NOT NULL DEFAULT 0;
UPDATE reports SET built = build.position, projects = build.projects
    FROM failed_builds AS build WHERE report = serial;

CREATE TABLE episodes (
    report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, cause TEXT NOT NULL,
    base INTEGER NOT NULL, other_checkout TEXT, repeats INTEGER NOT NULL,
    last_position INTEGER NOT NULL, state INTEGER NOT NULL, url TEXT, time INTEGER NOT NULL,
    next_passed INTEGER NOT NULL, green_position INTEGER NOT NULL, listed_until INTEGER NOT NULL,
    PRIMARY KEY (report, cause)) WITHOUT ROWID;
CREATE INDEX red_episodes ON episodes (report) WHERE state = 1;
-- What is not green is asked about again, from the report's own build on.
INSERT OR IGNORE INTO episodes
    SELECT serial, causes.id, coalesce(base, 0), NULL, coalesce(count, 0),
        coalesce(repeats.position, 0), CASE state WHEN 'red' THEN 1 WHEN 'green' THEN 2 ELSE 0 END,
        recoveries.url, coalesce(recoveries.time, 0), coalesce(recoveries.next_passed, 0),
        coalesce(green_position, 0), iif(state = 'green', -1, reports.number - 1)
    FROM reports JOIN causes ON causes.report = serial
    LEFT JOIN recoveries ON recoveries.report = serial
    LEFT JOIN failed_builds ON failed_builds.report = serial
    LEFT JOIN repeats ON repeats.report = serial AND repeats.id = causes.id
    WHERE state NOT NULL OR base NOT NULL;

-- Format 2 kept no builds that it had dealt with, so they are read again from a day before the first
-- that it had not. Only those from then on give reports.
ALTER TABLE watch_cursors ADD COLUMN tries INTEGER NOT NULL DEFAULT 0;
UPDATE watch_cursors SET build = 0, (since, build_time) = (
    SELECT max(since, min(time)), min(time) FROM (
        SELECT min(build_time, answered) AS time UNION ALL SELECT started FROM builds
        UNION ALL SELECT time FROM failed_builds WHERE unread))
    WHERE build > 0;
INSERT INTO meta SELECT 'buildbot', master FROM watch_cursors;
CREATE TABLE old_builders AS SELECT * FROM builders;
DROP TABLE builders;
DROP TABLE builds;
DROP TABLE failed_builds;
DROP TABLE questions;
DROP TABLE recoveries;
DROP TABLE repeats;
CREATE TABLE builders (
    key INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, id INTEGER NOT NULL DEFAULT -1, tags TEXT,
    projects TEXT, cmake TEXT, cmake_read INTEGER NOT NULL DEFAULT 0,
    watched_since INTEGER NOT NULL DEFAULT 0, changed_since INTEGER NOT NULL DEFAULT 0,
    looked INTEGER NOT NULL DEFAULT 0, offline_since INTEGER NOT NULL DEFAULT 0,
    ended INTEGER NOT NULL DEFAULT 0, position INTEGER NOT NULL DEFAULT 0,
    red_since INTEGER NOT NULL DEFAULT 0, green_revision TEXT, green_time INTEGER NOT NULL DEFAULT 0,
    last_doubt INTEGER NOT NULL DEFAULT 1, doubt INTEGER NOT NULL DEFAULT 1,
    doubt_since INTEGER NOT NULL DEFAULT 0, asked_report INTEGER NOT NULL DEFAULT 0,
    retry INTEGER NOT NULL DEFAULT 0, tries INTEGER NOT NULL DEFAULT 0, problem TEXT,
    last_step TEXT);
CREATE INDEX builders_by_id ON builders (id);
CREATE TABLE workers (
    name TEXT PRIMARY KEY, host TEXT, builders TEXT NOT NULL, connected INTEGER NOT NULL)
    WITHOUT ROWID;
CREATE TABLE builds (
    builder INTEGER NOT NULL REFERENCES builders ON DELETE CASCADE, started INTEGER NOT NULL,
    number INTEGER NOT NULL, id INTEGER NOT NULL, ended INTEGER NOT NULL, result INTEGER NOT NULL,
    kind INTEGER NOT NULL, position INTEGER NOT NULL DEFAULT 0, revision TEXT, worker TEXT,
    checkouts TEXT, steps_state INTEGER NOT NULL DEFAULT 0, steps TEXT,
    need INTEGER NOT NULL DEFAULT 0, tries INTEGER NOT NULL DEFAULT 0, retry INTEGER, problem TEXT,
    PRIMARY KEY (builder, started, number)) WITHOUT ROWID;
CREATE INDEX running_builds ON builds (id) WHERE ended = 0;
CREATE INDEX unplaced_builds ON builds (revision) WHERE revision NOT NULL AND kind = 0;
CREATE INDEX failed_builds ON builds (builder, ended) WHERE result IN (2, 4) AND kind != 2;
CREATE INDEX needed_builds ON builds (need) WHERE need;
CREATE TABLE step_logs (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    builder INTEGER NOT NULL REFERENCES builders ON DELETE CASCADE, used INTEGER NOT NULL,
    is_cut INTEGER NOT NULL, has_more INTEGER, ran_tests INTEGER, symptoms TEXT, log BLOB NOT NULL);
INSERT INTO builders (name, watched_since, ended, position, red_since, green_revision, green_time,
        last_doubt, doubt)
    SELECT name, coalesce((SELECT since FROM watch_cursors), 0), ended, position, red_since,
        green_revision, green_time, NOT ended, NOT ended FROM old_builders;
INSERT INTO builds (builder, started, number, id, ended, result, kind, position, steps_state)
    SELECT key, started, number, -1, old.ended, iif(old.red_since, 2, 0), 0, old.position,
        NOT old.red_since
    FROM old_builders AS old JOIN builders USING (name) WHERE old.ended >= started AND old.ended;
DROP TABLE old_builders;

-- An old record is of a breakage (kind 0), of machine trouble (1), or of a revert (2), whose topic
-- is "revert SHA PR". It names a direct push by the start of its SHA.
CREATE TABLE old_alerts AS SELECT *, iif(kind = 2, substr(topic, 8), NULL) AS rest FROM alerts;
UPDATE old_alerts SET topic = substr(rest, instr(rest, ' ') + 1),
    rest = substr(rest, 1, instr(rest, ' ') - 1) WHERE kind = 2;
UPDATE old_alerts SET topic = coalesce((SELECT sha FROM all_commits WHERE sha GLOB topic || '*'), topic)
    WHERE kind != 1 AND topic NOT LIKE '%#%';
DROP TABLE alerts;
DROP TABLE arrivals;
CREATE TABLE alerts (
    id INTEGER PRIMARY KEY, recipient INTEGER NOT NULL REFERENCES recipients ON DELETE CASCADE,
    thread INTEGER NOT NULL, topic TEXT, role INTEGER NOT NULL, word INTEGER NOT NULL,
    made INTEGER NOT NULL, report INTEGER NOT NULL, cause TEXT, closing TEXT, revert TEXT,
    message_id TEXT, subject TEXT);
CREATE INDEX alerts_by_recipient ON alerts (recipient);
INSERT INTO alerts
    SELECT id, recipient, iif(kind = 1 OR topic IS NULL, id, min(id) OVER thread), topic, 1,
        iif(kind = 1, 5, iif(is_open, 4, 2)), made, report, cause, NULL, rest, message_id,
        iif(topic IS NULL, subject, coalesce(subject, max(subject) OVER thread))
    FROM old_alerts WINDOW thread AS (PARTITION BY recipient, topic);
DROP TABLE old_alerts;
INSERT INTO meta SELECT 'alerts adoption', '' WHERE EXISTS (SELECT 1 FROM rules WHERE alert);

CREATE TABLE notes (
    id INTEGER NOT NULL, report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,
    cause TEXT NOT NULL, test TEXT, action INTEGER NOT NULL, value INTEGER NOT NULL,
    time INTEGER NOT NULL, person TEXT NOT NULL, label TEXT NOT NULL, pull TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0);
CREATE INDEX notes_by_report ON notes (report);
CREATE VIEW standing_notes AS
    SELECT id, action, value, time, person, label, pull, coalesce(
        (SELECT id FROM causes WHERE report = notes.report AND +id = notes.cause),
        (SELECT id FROM causes WHERE report = notes.report AND +test = notes.test),
        (SELECT id FROM causes WHERE report = notes.report AND position = 0)) AS cause, report
    FROM notes WHERE NOT undone;
CREATE TABLE comment_notes (
    time INTEGER NOT NULL, pr INTEGER NOT NULL, login TEXT NOT NULL, position INTEGER NOT NULL,
    action INTEGER NOT NULL, value INTEGER NOT NULL, first_try INTEGER,
    is_waiting INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (time, pr, login, position)) WITHOUT ROWID;
CREATE INDEX waiting_comment_notes ON comment_notes (time) WHERE is_waiting;
