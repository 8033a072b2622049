-- The store, in its newest format. Times are seconds since 1970, and lists are lines. A packed
-- value is its length (four bytes, highest first), then a zlib stream.

-- The key that signs links, the rules that the reports were read with, and the project.
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
INSERT INTO meta VALUES ('token_key', lower(hex(randomblob(32))));

-- Sources

-- How far each source has been read, and why its last try failed.
CREATE TABLE sources (
    name TEXT PRIMARY KEY, url TEXT NOT NULL, cursor TEXT, first_try INTEGER NOT NULL,
    last_read INTEGER, last_report INTEGER, problem TEXT, problem_code INTEGER, last_try INTEGER,
    skipped INTEGER);

CREATE TABLE mail_counts (
    source TEXT NOT NULL, type TEXT NOT NULL, count INTEGER NOT NULL,
    PRIMARY KEY (source, type)) WITHOUT ROWID;

-- When a mail with no usable date was first read.
CREATE TABLE undated_mails (mail_key TEXT PRIMARY KEY, time INTEGER NOT NULL) WITHOUT ROWID;

-- The mails that looked like reports and gave none, packed.
CREATE TABLE set_aside (
    serial INTEGER PRIMARY KEY AUTOINCREMENT, mail_key TEXT NOT NULL UNIQUE, time INTEGER NOT NULL,
    subject TEXT NOT NULL, problem TEXT NOT NULL, source TEXT, lossy INTEGER NOT NULL,
    mail BLOB NOT NULL);
CREATE INDEX set_aside_by_time ON set_aside (time);

-- Reports

-- One failed build. Buildbot uses its numbers again after a reset, so only the serial identifies
-- it. `repository` is that of the PR, and `branch` the one that was built; both are null for the
-- project's own. Of a watched build, `built` is the position of its commit.
CREATE TABLE reports (
    serial INTEGER PRIMARY KEY AUTOINCREMENT, master TEXT NOT NULL, builder TEXT NOT NULL,
    number INTEGER NOT NULL, time INTEGER NOT NULL, url TEXT, worker TEXT, project TEXT, step TEXT,
    from_list INTEGER, pr INTEGER, pr_url TEXT, title TEXT, tags TEXT, log_url TEXT,
    repository TEXT, branch TEXT, built INTEGER NOT NULL DEFAULT 0, projects TEXT,
    is_log_cut INTEGER NOT NULL DEFAULT 0);
CREATE INDEX reports_by_build ON reports (master, builder, number);
CREATE INDEX reports_by_time ON reports (time);
CREATE INDEX reports_by_pr ON reports (pr, time);

-- A report's best mail from the list, and its best blame mail, packed.
CREATE TABLE report_mails (
    report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, from_list INTEGER NOT NULL,
    quality INTEGER NOT NULL, log_bytes INTEGER NOT NULL, mail BLOB NOT NULL,
    PRIMARY KEY (report, from_list));

-- Every mail that told of a report.
CREATE TABLE copies (
    report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, mail_key TEXT NOT NULL,
    count INTEGER NOT NULL, time INTEGER, pr_url TEXT,
    PRIMARY KEY (report, mail_key)) WITHOUT ROWID;
CREATE INDEX copies_by_key ON copies (mail_key);

-- The authors that a report's mail names, or its blame list.
CREATE TABLE people (
    report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, blamed INTEGER NOT NULL,
    position INTEGER NOT NULL, name TEXT, address TEXT,
    PRIMARY KEY (report, blamed, position)) WITHOUT ROWID;

-- What the rules found in a report's log; the main cause has position 0. `outside_path` is the
-- failing file's whole path, if that lies outside the checkout. `source` is the file that was being
-- compiled.
CREATE TABLE causes (
    report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, position INTEGER NOT NULL,
    time INTEGER NOT NULL, id TEXT NOT NULL, kind TEXT NOT NULL, summary TEXT NOT NULL, test TEXT,
    file TEXT, line INTEGER, test_file TEXT, excerpt TEXT, reproduce TEXT, step TEXT,
    generic INTEGER NOT NULL, outside_path TEXT, source TEXT,
    PRIMARY KEY (report, position));
CREATE INDEX causes_by_id ON causes (id, time, report);
CREATE INDEX crashes_by_test ON causes (test, time) WHERE kind IN ('crash', 'sanitizer');

-- The ids that a report's main cause had under earlier rules.
CREATE TABLE former_ids (
    report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, id TEXT NOT NULL,
    PRIMARY KEY (report, id)) WITHOUT ROWID;
CREATE INDEX former_ids_by_id ON former_ids (id);

-- The times at which a report was shown before an earlier copy of it came.
CREATE TABLE former_times (
    time INTEGER NOT NULL, report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,
    PRIMARY KEY (time, report)) WITHOUT ROWID;
CREATE INDEX former_times_by_report ON former_times (report);

-- Commits and PRs

-- `repository` is empty for the project's own. Other rows wait there until [project] names their
-- repository again. `unconfirmed` marks a mailed commit that Buildbot should know and does not.
-- Of several copies, the one with the lowest `lossy` is kept. `removed` has those of `files`
-- that the commit deletes or moves away, from any copy that tells.
CREATE TABLE all_commits (
    sha TEXT NOT NULL, pr INTEGER NOT NULL, time INTEGER NOT NULL, lossy INTEGER NOT NULL,
    author TEXT, title TEXT NOT NULL, message TEXT NOT NULL, files TEXT,
    repository TEXT NOT NULL DEFAULT '', unconfirmed INTEGER NOT NULL DEFAULT 0, removed TEXT,
    PRIMARY KEY (sha, repository));
CREATE INDEX commits_by_pr ON all_commits (pr);
CREATE INDEX commits_by_time ON all_commits (time, sha);
CREATE INDEX commits_by_title ON all_commits (title, time);
CREATE INDEX mailed_commits ON all_commits (time) WHERE lossy >= 0;

-- The commits that count.
CREATE VIEW commits AS
    SELECT rowid AS arrival, sha, pr, time, author, title, message, files FROM all_commits
    WHERE repository = '' AND NOT unconfirmed;

-- Which commit refers to which change or build, or may repair which file on which day.
CREATE TABLE mentions (key TEXT NOT NULL, sha TEXT NOT NULL, PRIMARY KEY (key, sha)) WITHOUT ROWID;
CREATE INDEX mentions_by_sha ON mentions (sha);

-- Which commit changed which test, or folder of tests.
CREATE TABLE test_changes (
    path TEXT NOT NULL, time INTEGER NOT NULL, sha TEXT NOT NULL, project TEXT NOT NULL,
    PRIMARY KEY (path, time, sha, project)) WITHOUT ROWID;

-- What each kind of mail about a PR says of its author and files. `repository` is as above.
CREATE TABLE all_pull_facts (
    pr INTEGER NOT NULL, origin INTEGER NOT NULL, time INTEGER NOT NULL, lossy INTEGER NOT NULL,
    name TEXT, login TEXT, address TEXT, message TEXT, files TEXT, title TEXT,
    repository TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (pr, origin, repository));
CREATE INDEX logins_by_address ON all_pull_facts (address COLLATE NOCASE, login COLLATE NOCASE)
    WHERE login NOT NULL;
CREATE INDEX logins_by_name ON all_pull_facts (name COLLATE NOCASE, login COLLATE NOCASE)
    WHERE login NOT NULL;

CREATE VIEW pull_facts AS
    SELECT rowid AS arrival, pr, origin, time, name, login, address, message, files, title
    FROM all_pull_facts WHERE repository = '';

-- Which PR may propose to revert or fix what.
CREATE TABLE proposals (key TEXT NOT NULL, pr INTEGER NOT NULL, PRIMARY KEY (key, pr)) WITHOUT ROWID;
CREATE INDEX proposals_by_pr ON proposals (pr);

-- A line of each comment by a person, and when PRs were closed or reopened.
CREATE TABLE pull_events (
    pr INTEGER NOT NULL, repository TEXT NOT NULL COLLATE NOCASE, time INTEGER NOT NULL,
    kind INTEGER NOT NULL, login TEXT NOT NULL, lossy INTEGER NOT NULL, text TEXT,
    PRIMARY KEY (pr, repository, time, kind, login)) WITHOUT ROWID;

-- Notes

-- A row for each incident that a note was given on, with the same `id`. `cause` and `test` are as
-- they were then. See Note in src/model/note.h.
CREATE TABLE notes (
    id INTEGER NOT NULL, report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,
    cause TEXT NOT NULL, test TEXT, action INTEGER NOT NULL, value INTEGER NOT NULL,
    time INTEGER NOT NULL, person TEXT NOT NULL, label TEXT NOT NULL, pull TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0);
CREATE INDEX notes_by_report ON notes (report);

-- A full log or new rules can give a report other causes. Its notes then go to the same test, or
-- else to the main cause.
CREATE VIEW standing_notes AS
    SELECT id, action, value, time, person, label, pull, coalesce(
        (SELECT id FROM causes WHERE report = notes.report AND +id = notes.cause),
        (SELECT id FROM causes WHERE report = notes.report AND +test = notes.test),
        (SELECT id FROM causes WHERE report = notes.report AND position = 0)) AS cause, report
    FROM notes WHERE NOT undone;

-- The lines of comments that are notes. One waits until it is accepted, or for a day.
CREATE TABLE comment_notes (
    time INTEGER NOT NULL, pr INTEGER NOT NULL, login TEXT NOT NULL, position INTEGER NOT NULL,
    action INTEGER NOT NULL, value INTEGER NOT NULL, first_try INTEGER,
    is_waiting INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (time, pr, login, position)) WITHOUT ROWID;
CREATE INDEX waiting_comment_notes ON comment_notes (time) WHERE is_waiting;

-- Buildbot's answers

-- The numbers and most columns below are described in src/model/build.h and report.h.

-- The columns from `asked_report` to `problem` are about listing its builds for mailed reports.
-- `last_step` is the one with which its passes end.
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

-- `host` is what its owner wrote of the machine, with addresses masked.
CREATE TABLE workers (
    name TEXT PRIMARY KEY, host TEXT, builders TEXT NOT NULL, connected INTEGER NOT NULL)
    WITHOUT ROWID;

-- `revision` gives way to `position` once the commit is among the changes. A failed build has a line
-- in `steps` for each step that ran. After 35 days, a pass between two others is deleted.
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

-- The kept part of a failed step's log, packed, with a line in `symptoms` for each cause. Later builds
-- that fail alike refer to it too, and `used` is the end of the last.
CREATE TABLE step_logs (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    builder INTEGER NOT NULL REFERENCES builders ON DELETE CASCADE, used INTEGER NOT NULL,
    is_cut INTEGER NOT NULL, has_more INTEGER, ran_tests INTEGER, symptoms TEXT, log BLOB NOT NULL);

-- Where each cause of a report began and ended on its builder.
CREATE TABLE episodes (
    report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, cause TEXT NOT NULL,
    base INTEGER NOT NULL, other_checkout TEXT, repeats INTEGER NOT NULL,
    last_position INTEGER NOT NULL, state INTEGER NOT NULL, url TEXT, time INTEGER NOT NULL,
    next_passed INTEGER NOT NULL, green_position INTEGER NOT NULL, listed_until INTEGER NOT NULL,
    PRIMARY KEY (report, cause)) WITHOUT ROWID;
CREATE INDEX red_episodes ON episodes (report) WHERE state = 1;

-- The kept part of the logs that gave a report its causes, packed. New cause rules read it again.
CREATE TABLE full_logs (
    report INTEGER PRIMARY KEY REFERENCES reports ON DELETE CASCADE, url TEXT NOT NULL,
    log BLOB NOT NULL);

-- A time without requests. `server` is a hash of the settings, so that changing them ends it.
CREATE TABLE buildbot_pause (
    server TEXT NOT NULL, since INTEGER NOT NULL, length INTEGER NOT NULL, problem TEXT NOT NULL);

-- Watching

-- The id and time of the last build and change that were read.
CREATE TABLE watch_cursors (
    master TEXT NOT NULL, since INTEGER NOT NULL, build INTEGER NOT NULL,
    build_time INTEGER NOT NULL, change INTEGER NOT NULL, change_time INTEGER NOT NULL,
    asked INTEGER NOT NULL, answered INTEGER NOT NULL, problem TEXT,
    tries INTEGER NOT NULL DEFAULT 0);

-- The order of the commits on the branch. `address` is the author's, and `url` the commit's page.
CREATE TABLE changes (
    position INTEGER PRIMARY KEY AUTOINCREMENT, sha TEXT NOT NULL UNIQUE, time INTEGER NOT NULL,
    projects TEXT, address TEXT, url TEXT);

-- Incidents
--
-- src/incidents/ derives these tables from the ones above. A PR is named "#100" or
-- "owner/name#100", a direct push by its SHA, and the builds with no PR by "". Verdicts, states and
-- resolutions are the numbers of src/model/verdict.h.

-- The PRs that were reported on, suspected or reverted. `author` names one person wherever possible.
-- `contributors` has a name, a login and an address on each line, and `files` is null if `sha` gives
-- them.
CREATE TABLE pulls (
    name TEXT PRIMARY KEY, repository TEXT, number INTEGER NOT NULL, sha TEXT, title TEXT, url TEXT,
    author TEXT, author_name TEXT, login TEXT, address TEXT, contributors TEXT, files TEXT,
    first_report INTEGER NOT NULL, action INTEGER NOT NULL, resolution INTEGER NOT NULL,
    resolved_by TEXT) WITHOUT ROWID;
CREATE INDEX pulls_by_author ON pulls (author, first_report);
CREATE INDEX pulls_by_author_name ON pulls (author_name, author);

-- The commits that revert, reland or fix a PR, by `resolution`. With none, an open PR proposes to.
CREATE TABLE links (
    pull TEXT NOT NULL REFERENCES pulls ON DELETE CASCADE, position INTEGER NOT NULL,
    resolution INTEGER NOT NULL, sha TEXT NOT NULL, pr INTEGER NOT NULL, time INTEGER NOT NULL,
    action INTEGER NOT NULL,
    PRIMARY KEY (pull, position)) WITHOUT ROWID;
CREATE INDEX links_by_time ON links (resolution, time);

-- `lead` is the first report of the sighting that the reason is about. The state is never `stale`,
-- which follows from the clock. A flake `began` with the first report of its series. The columns
-- from `reports` to `prs` are the Extent and Health of src/model/incident.h. `parts` has a line for
-- each commit of the revert or fix: its SHA, behind a "?" if it is a guess.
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

-- A row for each cause of each report. `head` is the sighting's first report, and `first` its time.
-- Only the head's row has the columns from `width` to `recognised`. A sighting is `notable` if it can
-- matter to others however many hits of a flake lie in between.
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

-- The suspects of the sighting whose head is `report`, the most related first.
CREATE TABLE suspects (
    report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, cause TEXT NOT NULL,
    position INTEGER NOT NULL, pull TEXT NOT NULL, relation TEXT NOT NULL,
    PRIMARY KEY (report, cause, position)) WITHOUT ROWID;
CREATE INDEX suspects_by_pull ON suspects (pull);

-- What the cause's reports at the time `seen` say of a commit that may end a flake. Retention sets
-- `seen` to 0, and such a row stays for good, so that the flakes on both sides keep their ids.
CREATE TABLE flake_ends (
    cause TEXT NOT NULL, seen INTEGER NOT NULL, sha TEXT NOT NULL, state INTEGER NOT NULL,
    time INTEGER NOT NULL, position INTEGER NOT NULL,
    PRIMARY KEY (cause, seen, sha, state)) WITHOUT ROWID;

-- Under which PR and cause a report is listed. A batch has a row for each of its breakages, the most
-- urgent at position 0. The deciding sighting gives the incident and the verdict.
CREATE TABLE failures (
    report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, position INTEGER NOT NULL,
    time INTEGER NOT NULL, builder TEXT NOT NULL, pull TEXT NOT NULL, cause TEXT NOT NULL,
    deciding_report INTEGER NOT NULL, deciding_cause TEXT NOT NULL, incident TEXT NOT NULL,
    verdict INTEGER NOT NULL,
    PRIMARY KEY (report, position)) WITHOUT ROWID;
CREATE INDEX failures_by_pull ON failures (pull, time);
CREATE INDEX failures_by_time ON failures (time, verdict, builder, pull);
CREATE INDEX failures_by_builder ON failures (builder, time, verdict);

-- How some changes are related to a report's cause, by the commits up to `until`. It only saves time.
CREATE TABLE scores (
    report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, question TEXT NOT NULL,
    until INTEGER NOT NULL, answer TEXT NOT NULL,
    PRIMARY KEY (report, question)) WITHOUT ROWID;
CREATE INDEX scores_by_time ON scores (until);

-- What has yet to be judged, and which evidence each judgement read. See src/store/dirty.h.
CREATE TABLE dirty (
    kind INTEGER NOT NULL, subject TEXT NOT NULL, time INTEGER NOT NULL, touched INTEGER NOT NULL,
    PRIMARY KEY (kind, subject, time)) WITHOUT ROWID;
CREATE TABLE dependencies (
    key INTEGER NOT NULL, until INTEGER NOT NULL, kind INTEGER NOT NULL, subject TEXT NOT NULL,
    time INTEGER NOT NULL, since INTEGER NOT NULL,
    PRIMARY KEY (key, until, kind, subject, time, since)) WITHOUT ROWID;

-- When each incident, PR and so on last changed. See src/store/revisions.h.
CREATE TABLE revisions (
    revision INTEGER PRIMARY KEY AUTOINCREMENT, kind INTEGER NOT NULL, name TEXT NOT NULL,
    UNIQUE (kind, name));

-- The next two cannot be derived again. Every id that was ever given leads to the incident that now
-- holds this cause of this report.
CREATE TABLE incident_ids (
    id TEXT PRIMARY KEY, report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,
    cause TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX incident_ids_by_report ON incident_ids (report);

-- The first and last time of a flake's reports that retention has deleted, so that its id stays.
CREATE TABLE deleted_series (
    cause TEXT PRIMARY KEY, first INTEGER NOT NULL, last INTEGER NOT NULL) WITHOUT ROWID;

-- Recipients

-- A subscriber or the list. `generation` binds links to one subscription.
CREATE TABLE recipients (
    id INTEGER PRIMARY KEY AUTOINCREMENT, address TEXT NOT NULL, is_list INTEGER NOT NULL,
    format TEXT, every TEXT, at TEXT, timezone TEXT, suspended TEXT, last_cutoff INTEGER NOT NULL,
    last_sent INTEGER, seen_report INTEGER NOT NULL DEFAULT 0,
    seen_set_aside INTEGER NOT NULL DEFAULT 0, last_rule INTEGER NOT NULL DEFAULT 0,
    generation INTEGER NOT NULL DEFAULT 0, late_limit INTEGER,
    carried_since INTEGER NOT NULL DEFAULT 0,
    UNIQUE (address, is_list));

-- A rule mails nothing from before its `floor`.
CREATE TABLE rules (
    recipient INTEGER NOT NULL REFERENCES recipients ON DELETE CASCADE, number INTEGER NOT NULL,
    filter TEXT NOT NULL, floor INTEGER NOT NULL, alert INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (recipient, number)) WITHOUT ROWID;

-- The reports and reverts that a recipient's editions have carried.
CREATE TABLE carried (
    recipient INTEGER NOT NULL REFERENCES recipients ON DELETE CASCADE, report INTEGER NOT NULL,
    time INTEGER NOT NULL,
    PRIMARY KEY (recipient, report)) WITHOUT ROWID;
CREATE TABLE carried_reverts (
    recipient INTEGER NOT NULL REFERENCES recipients ON DELETE CASCADE, sha TEXT NOT NULL,
    time INTEGER NOT NULL,
    PRIMARY KEY (recipient, sha)) WITHOUT ROWID;

-- The PRs that an edition called open, and whose revert or fix the recipient is owed.
CREATE TABLE watched (
    recipient INTEGER NOT NULL REFERENCES recipients ON DELETE CASCADE, pr INTEGER NOT NULL,
    time INTEGER NOT NULL,
    PRIMARY KEY (recipient, pr)) WITHOUT ROWID;

-- What each reader was told by alerts, a row for each mail. See AlertRecord in src/store/alerts.h.
CREATE TABLE alerts (
    id INTEGER PRIMARY KEY, recipient INTEGER NOT NULL REFERENCES recipients ON DELETE CASCADE,
    thread INTEGER NOT NULL, topic TEXT, role INTEGER NOT NULL, word INTEGER NOT NULL,
    made INTEGER NOT NULL, report INTEGER NOT NULL, cause TEXT, closing TEXT, revert TEXT,
    message_id TEXT, subject TEXT);
CREATE INDEX alerts_by_recipient ON alerts (recipient);

-- Subscribing

-- The changes that wait for a confirmation, for 3 days.
CREATE TABLE requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT, address TEXT NOT NULL, expires INTEGER NOT NULL);
CREATE TABLE request_changes (
    request INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE, position INTEGER NOT NULL,
    removes INTEGER NOT NULL, rule INTEGER NOT NULL, filter TEXT, format TEXT, every TEXT, at TEXT,
    timezone TEXT, alert INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (request, position)) WITHOUT ROWID;

-- When a mailbox was answered, whether it had shown a token, and a hash of a web request, for a day.
CREATE TABLE replies (
    address TEXT NOT NULL, mailbox TEXT NOT NULL, proven INTEGER NOT NULL, time INTEGER NOT NULL,
    content TEXT);

-- The command mails that were acted on, for 37 days. Undated ones stay.
CREATE TABLE handled_mails (mail_key TEXT PRIMARY KEY, time INTEGER) WITHOUT ROWID;

-- Delivery

-- The mail that waits. `doubts` counts the tries that may have delivered it.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT, recipient INTEGER REFERENCES recipients ON DELETE CASCADE,
    address TEXT NOT NULL, message_id TEXT NOT NULL, made INTEGER NOT NULL,
    next_try INTEGER NOT NULL, attempts INTEGER NOT NULL DEFAULT 0,
    doubts INTEGER NOT NULL DEFAULT 0, refused INTEGER NOT NULL DEFAULT 0, problem TEXT,
    is_alert INTEGER NOT NULL DEFAULT 0, follows TEXT);
CREATE INDEX outbox_by_recipient ON outbox (recipient);
CREATE TABLE outbox_mails (
    id INTEGER PRIMARY KEY REFERENCES outbox ON DELETE CASCADE, mail TEXT NOT NULL);

-- The mail that went out, and the mail that was refused, for 30 days.
CREATE TABLE sent (
    message_id TEXT PRIMARY KEY, address TEXT NOT NULL, time INTEGER NOT NULL,
    in_doubt INTEGER NOT NULL, bounced INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
CREATE INDEX sent_by_time ON sent (time);
CREATE TABLE refusals (
    address TEXT NOT NULL, time INTEGER NOT NULL, of_address INTEGER NOT NULL,
    PRIMARY KEY (address, time)) WITHOUT ROWID;
CREATE INDEX refusals_by_time ON refusals (time);
