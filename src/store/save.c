#include "store/save.h"

#include "base/list.h"
#include "store/mails.h"
#include "store/sql.h"

static void put_people(Store *store, gint64 serial, gboolean blamed, const GPtrArray *people)
{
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
    put_people(store, report->serial, !report->from_list,
               report->from_list ? report->authors : report->blamed);
    g_autofree char *tags = list_join(report->tags, "\n");
    return sql_run(store,
                   "UPDATE reports SET url = ?, worker = ?, project = ?, step = ?, from_list = ?5, "
                   "pr = ?, pr_url = ?, title = ?, tags = ? "
                   "WHERE serial = ? AND coalesce(from_list, 0) <= ?5",
                   TEXT(report->url), TEXT(report->worker), TEXT(report->project),
                   TEXT(report->step), NUMBER(report->from_list), NUMBER(report->pr),
                   TEXT(report->pr_url), TEXT(report->title), TEXT(tags),
                   NUMBER(report->serial)) > 0;
}

void save_report_fields(Store *store, const Report *report)
{
    put_fields(store, report);
}

static SaveResult save_report(Store *store, const ParsedMail *parsed)
{
    Report *report = parsed->report;
    report->serial = sql_value(
        store, "SELECT serial FROM reports WHERE master = ? AND builder = ? AND number = ?",
        TEXT(report->master), TEXT(report->builder), NUMBER(report->number));
    gboolean is_new = report->serial == 0;
    if (is_new) {
        sql_run(store, "INSERT INTO reports (master, builder, number, time) VALUES (?, ?, ?, ?)",
                TEXT(report->master), TEXT(report->builder), NUMBER(report->number),
                NUMBER(report->time));
        report->serial = sqlite3_last_insert_rowid(store->db);
    } else if (sql_run(store, "UPDATE reports SET time = ?1 WHERE serial = ?2 AND time > ?1",
                       NUMBER(report->time), NUMBER(report->serial))) {
        sql_run(store, "UPDATE causes SET time = ? WHERE report = ?", NUMBER(report->time),
                NUMBER(report->serial));
    }
    sql_run(store,
            "INSERT INTO copies VALUES (?, ?, ?) "
            "ON CONFLICT DO UPDATE SET count = excluded.count WHERE count < excluded.count",
            NUMBER(report->serial), TEXT(parsed->mail_key), NUMBER(parsed->occurrence));
    sql_run(store, "DELETE FROM set_aside WHERE mail_key = ?", TEXT(parsed->mail_key));
    if (!mails_keep_if_better(store, parsed) || !put_fields(store, report))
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

void save_mentions(Store *store, const Commit *commit)
{
    sql_run(store, "DELETE FROM mentions WHERE sha = ?", TEXT(commit->sha));
    g_autoptr(GPtrArray) keys = commit_mentioned_keys(commit);
    EACH (const char, key, keys)
        sql_run(store, "INSERT OR IGNORE INTO mentions VALUES (?, ?)", TEXT(key),
                TEXT(commit->sha));
}

static SaveResult save_commit(Store *store, const ParsedMail *parsed)
{
    const Commit *commit = parsed->commit;
    g_autofree char *files = list_join(commit->files, "\n");
    if (!sql_run(
            store,
            "INSERT INTO commits VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE "
            "SET pr = ?2, time = ?3, lossy = ?4, author = ?5, title = ?6, message = ?7, files = ?8 "
            "WHERE (?4, ?3) < (lossy, time)",
            TEXT(commit->sha), NUMBER(commit->pr), NUMBER(commit->time), NUMBER(parsed->lossy),
            TEXT(commit->author), TEXT(commit->title), TEXT(commit->message), TEXT(files)))
        return SAVED_KNOWN;
    save_mentions(store, commit);
    return SAVED_NEW;
}

static SaveResult save_facts(Store *store, const ParsedMail *parsed)
{
    const PullFacts *facts = parsed->facts;
    g_autofree char *files = list_join(facts->files, "\n");
    int changed = sql_run(
        store,
        "INSERT INTO pull_facts VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE "
        "SET time = ?3, lossy = ?4, name = ?5, login = ?6, address = ?7, message = ?8, files = ?9 "
        "WHERE (?4, -?3, ?9) < (lossy, -time, files)",
        NUMBER(facts->number), NUMBER(facts->origin), NUMBER(parsed->time), NUMBER(parsed->lossy),
        TEXT(facts->author->name), TEXT(facts->author->login), TEXT(facts->author->address),
        TEXT(facts->message), TEXT(files));
    return changed ? SAVED_NEW : SAVED_KNOWN;
}

SaveResult save_parsed_mail(Store *store, ParsedMail *parsed, const char *source)
{
    if (parsed->report)
        return save_report(store, parsed);
    if (parsed->commit)
        return save_commit(store, parsed);
    return parsed->facts ? save_facts(store, parsed) : save_set_aside(store, parsed, source);
}
