#include "store/save.h"

#include "base/list.h"
#include "model/project.h"
#include "store/commit_history.h"
#include "store/dirty.h"
#include "store/mails.h"
#include "store/notes.h"
#include "store/report_identity.h"
#include "store/sql.h"

static void put_people(Store *store, gint64 serial, gboolean blamed, const GPtrArray *people)
{
    if (sql_value(store, "SELECT 1 FROM people WHERE report = ?", NUMBER(serial)))
        sql_run(store, "DELETE FROM people WHERE report = ? AND blamed = ?", NUMBER(serial),
                NUMBER(blamed));
    int position = 0;
    EACH (const Person, person, people)
        sql_run(store, "INSERT INTO people VALUES (?, ?, ?, ?, ?)", NUMBER(serial), NUMBER(blamed),
                NUMBER(position++), TEXT(person->name), TEXT(person->address));
}

/* The list's mail knows the PR, so a blame mail never overwrites it. */
static gboolean put_fields(Store *store, const Report *report)
{
    dirty_add_report(store, report->serial);
    if (report->pr)
        dirty_add_pull(store, report->repository, report->pr);
    put_people(store, report->serial, !report->from_list,
               report->from_list ? report->authors : report->blamed);
    g_autofree char *tags = list_join(report->tags, "\n");
    return sql_run(store,
                   "UPDATE reports SET url = ?, worker = ?, project = ?, step = ?, from_list = ?5, "
                   "pr = ?, repository = ?, pr_url = ?, title = ?, tags = ?, branch = ? "
                   "WHERE serial = ? AND coalesce(from_list, 0) <= ?5",
                   TEXT(report->url), TEXT(report->worker), TEXT(report->project),
                   TEXT(report->step), NUMBER(report->from_list), NUMBER(report->pr),
                   TEXT(report->repository), TEXT(report->pr_url), TEXT(report->title), TEXT(tags),
                   TEXT(report->branch), NUMBER(report->serial)) > 0;
}

void save_report_fields(Store *store, const Report *report)
{
    put_fields(store, report);
}

static gint64 insert_report(Store *store, const Report *report)
{
    sql_run(store, "INSERT INTO reports (master, builder, number, time) VALUES (?, ?, ?, ?)",
            TEXT(report->master), TEXT(report->builder), NUMBER(report->number),
            NUMBER(report->time));
    return sqlite3_last_insert_rowid(store->db);
}

/* As with mails, what knows the PR wins. Among equals a mail wins. */
gint64 save_build(Store *store, Report *report)
{
    report->serial = report_identity_find_build(store, report->master, report->builder,
                                                report->number, report->time);
    if (!report->serial)
        report->serial = insert_report(store, report);
    if (!sql_value(store, "SELECT 1 FROM report_mails WHERE report = ? AND from_list >= ?",
                   NUMBER(report->serial), NUMBER(report->from_list)))
        put_fields(store, report);
    report_identity_set_time(store, report->serial, report->time);
    return report->serial;
}

static SaveResult save_report(Store *store, const ParsedMail *parsed)
{
    Report *report = parsed->report;
    report->serial = report_identity_find(store, parsed);
    if (!report->serial)
        report->serial = insert_report(store, report);
    gboolean is_new =
        !sql_value(store, "SELECT 1 FROM copies WHERE report = ?", NUMBER(report->serial));
    report_identity_add_mail(store, parsed);
    sql_run(store, "DELETE FROM set_aside WHERE mail_key = ?", TEXT(parsed->mail_key));
    if (!mails_keep_if_better(store, parsed) || (!put_fields(store, report) && !is_new))
        return SAVED_KNOWN;
    return is_new ? SAVED_NEW : SAVED_BETTER;
}

static SaveResult save_set_aside(Store *store, const ParsedMail *parsed, const char *source)
{
    if (sql_value(store,
                  "SELECT 1 FROM copies WHERE mail_key = ?1 "
                  "UNION ALL SELECT 1 FROM set_aside WHERE mail_key = ?1",
                  TEXT(parsed->mail_key)))
        return SAVED_KNOWN;
    gsize length = 0;
    const void *mail = g_bytes_get_data(parsed->mail, &length);
    sql_run(store, "INSERT INTO set_aside VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            TEXT(parsed->mail_key), NUMBER(parsed->time), TEXT(parsed->subject),
            TEXT(parsed->problem), TEXT(source), NUMBER(parsed->lossy), PACKED(mail, length));
    return SAVED_NEW;
}

static void add_mentions(Store *store, const Commit *commit)
{
    g_autoptr(GPtrArray) keys = commit_mentioned_keys(commit);
    EACH (const char, key, keys)
        sql_run(store, "INSERT OR IGNORE INTO mentions VALUES (?, ?)", TEXT(key),
                TEXT(commit->sha));
    dirty_add_commit(store, commit->sha);
}

void save_mentions(Store *store, const Commit *commit)
{
    commit_history_index(store, commit);
    /* The key of a removal may have come from another copy of the commit. */
    sql_run(store, "DELETE FROM mentions WHERE sha = ? AND key NOT GLOB 'removed *'",
            TEXT(commit->sha));
    add_mentions(store, commit);
}

/* Buildbot's copy of a commit is otherwise the better one, but does not say which files are gone.
 */
static void save_removed(Store *store, const Commit *commit)
{
    g_autofree char *removed = list_join(commit->removed, "\n");
    if (commit->removed->len &&
        sql_value(store,
                  "UPDATE all_commits SET removed = ?1 WHERE sha = ?2 AND repository = '' "
                  "AND length(?1) > coalesce(length(removed), 0) RETURNING 1",
                  TEXT(removed), TEXT(commit->sha)))
        add_mentions(store, commit);
}

/* Of several copies, the one with the lowest `loss` is kept. */
static SaveResult save_commit(Store *store, const Commit *commit, int loss)
{
    enum { ABSENT, WORSE, AS_GOOD };
    gint64 stored = sql_value(store,
                              "SELECT 1 + ((lossy, time) <= (?, ?)) FROM all_commits "
                              "WHERE sha = ? AND repository = ''",
                              NUMBER(loss), NUMBER(commit->time), TEXT(commit->sha));
    if (stored == AS_GOOD) {
        save_removed(store, commit);
        return SAVED_KNOWN;
    }
    if (stored == WORSE)
        dirty_add_commit(store, commit->sha);
    g_autofree char *files = list_join(commit->files, "\n");
    sql_run(store,
            "INSERT INTO all_commits VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, '', 0, NULL) "
            "ON CONFLICT DO UPDATE "
            "SET pr = ?2, time = ?3, lossy = ?4, author = ?5, title = ?6, message = ?7, files = ?8",
            TEXT(commit->sha), NUMBER(commit->pr), NUMBER(commit->time), NUMBER(loss),
            TEXT(commit->author), TEXT(commit->title), TEXT(commit->message), TEXT(files));
    save_mentions(store, commit);
    save_removed(store, commit);
    return SAVED_NEW;
}

/* Buildbot's times follow the order of the branch, which those of mails need not. */
void save_buildbot_commit(Store *store, const Commit *commit)
{
    enum { BETTER_THAN_MAIL = -1, WORSE_THAN_MAIL = 2 };
    save_commit(store, commit, commit->files->len ? BETTER_THAN_MAIL : WORSE_THAN_MAIL);
}

/* Most PRs only repeat which login a name and an address belong to. */
static void mark_people(Store *store, const PullFacts *facts)
{
    const Person *author = facts->author;
    g_auto(Query) replaced = sql_query(
        store,
        "SELECT name, address FROM pull_facts WHERE pr = ? AND origin = ? AND login NOT NULL "
        "AND (name, login, address) IS NOT (?, ?, ?)",
        NUMBER(facts->number), NUMBER(facts->origin), TEXT(author->name), TEXT(author->login),
        TEXT(author->address));
    if (sql_next(&replaced)) {
        dirty_add_person(store, sql_peek(&replaced, 0));
        dirty_add_person(store, sql_peek(&replaced, 1));
    }
    if (!author->login || sql_value(store,
                                    "SELECT 1 FROM pull_facts WHERE name = ? COLLATE NOCASE "
                                    "AND login = ? COLLATE NOCASE AND +address IS ?",
                                    TEXT(author->name), TEXT(author->login), TEXT(author->address)))
        return;
    dirty_add_person(store, author->name);
    dirty_add_person(store, author->address);
}

static SaveResult save_facts(Store *store, const ParsedMail *parsed)
{
    const PullFacts *facts = parsed->facts;
    if (!dirty_is_everything(store))
        mark_people(store, facts);
    g_autofree char *files = list_join(facts->files, "\n");
    int changed = sql_run(
        store,
        "INSERT INTO all_pull_facts VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, '') "
        "ON CONFLICT DO "
        "UPDATE SET time = ?3, lossy = ?4, name = ?5, login = ?6, address = ?7, message = ?8, "
        "files = ?9, title = ?10 WHERE (?4, -?3, ?9) < (lossy, -time, files)",
        NUMBER(facts->number), NUMBER(facts->origin), NUMBER(parsed->time), NUMBER(parsed->lossy),
        TEXT(facts->author->name), TEXT(facts->author->login), TEXT(facts->author->address),
        TEXT(facts->message), TEXT(files), TEXT(facts->title));
    if (facts->keys)
        EACH (const char, key, facts->keys)
            sql_run(store, "INSERT OR IGNORE INTO proposals VALUES (?, ?)", TEXT(key),
                    NUMBER(facts->number));
    if (changed || facts->keys)
        dirty_add_pull(store, NULL, facts->number);
    return changed ? SAVED_NEW : SAVED_KNOWN;
}

static SaveResult save_event(Store *store, const ParsedMail *parsed)
{
    const PullEvent *event = parsed->event;
    g_autofree char *own = store_get(store, "repository");
    gboolean is_other = own && project_is_other_repository(own, event->repository);
    int changed =
        sql_run(store,
                "INSERT INTO pull_events VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE "
                "SET lossy = ?6, text = ?7 WHERE (?6, ?7) < (lossy, text)",
                NUMBER(event->pr), TEXT(event->repository), NUMBER(event->time),
                NUMBER(event->kind), TEXT(event->login), NUMBER(parsed->lossy), TEXT(event->text));
    if (!is_other)
        notes_add_comment(store, event, parsed->time);
    if (changed)
        dirty_add_pull(store, is_other ? event->repository : NULL, event->pr);
    return changed ? SAVED_NEW : SAVED_KNOWN;
}

SaveResult save_parsed_mail(Store *store, ParsedMail *parsed, const char *source)
{
    if (parsed->report)
        return save_report(store, parsed);
    if (parsed->commit)
        return save_commit(store, parsed->commit, parsed->lossy);
    if (parsed->event)
        return save_event(store, parsed);
    return parsed->facts ? save_facts(store, parsed) : save_set_aside(store, parsed, source);
}

gboolean save_may_choose_repository(Store *store, const char *repository)
{
    return sql_value(store,
                     "SELECT lower(?1) = (SELECT value FROM meta WHERE name = 'repository') "
                     "OR NOT EXISTS (SELECT 1 FROM commits UNION ALL SELECT 1 FROM pull_facts "
                     "UNION ALL SELECT 1 FROM reports WHERE pr > 0 AND repository IS NULL) "
                     "OR lower(?1) IN (SELECT lower(repository) FROM reports UNION ALL SELECT "
                     "repository FROM all_commits UNION ALL SELECT repository FROM all_pull_facts)",
                     TEXT(repository)) != 0;
}

void save_choose_repository(Store *store, const char *repository)
{
    g_autofree char *former = store_get(store, "repository");
    g_autofree char *chosen = g_ascii_strdown(repository, -1);
    store_set(store, "repository", chosen);
    if (!former || g_str_equal(former, chosen))
        return;
    const char *renamings[][2] = {{"", former}, {chosen, ""}};
    for (gsize i = 0; i < G_N_ELEMENTS(renamings); i++) {
        SqlValue from = TEXT(renamings[i][0]), to = TEXT(renamings[i][1]);
        sql_run(store, "UPDATE all_commits SET repository = ?2 WHERE repository = ?1", from, to);
        sql_run(store, "UPDATE all_pull_facts SET repository = ?2 WHERE repository = ?1", from, to);
        /* An alert names its culprit as "#1" or "owner/name#1". */
        sql_run(store,
                "UPDATE alerts SET topic = ?2 || substr(topic, length(?1) + 1) "
                "WHERE topic GLOB ?1 || '#*'",
                from, to);
    }
    sql_run(store, "DELETE FROM mentions", NO_VALUES);
}
