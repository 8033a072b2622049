#include "store/reports.h"

#include "base/list.h"
#include "base/text.h"
#include "store/dirty.h"
#include "store/episodes.h"
#include "store/sql.h"

static void read_causes(Store *store, Report *report)
{
    g_auto(Query) row = sql_query(
        store,
        "SELECT kind, id, summary, test, file, line, test_file, excerpt, reproduce, "
        "step, generic, outside_path, source FROM causes WHERE report = ? ORDER BY position",
        NUMBER(report->serial));
    while (sql_next(&row)) {
        int kind = text_choice(sql_peek(&row, 0), cause_kind_names);
        Cause *cause = cause_new(kind < 0 ? KIND_UNKNOWN : kind);
        cause->id = g_strdup(sql_peek(&row, 1));
        cause->summary = g_strdup(sql_peek(&row, 2));
        cause->test = sql_text(&row, 3);
        cause->file = sql_text(&row, 4);
        cause->line = sql_int(&row, 5);
        cause->test_file = sql_text(&row, 6);
        sql_lines(&row, 7, cause->excerpt);
        cause->reproduce = sql_text(&row, 8);
        cause->step = sql_text(&row, 9);
        cause->generic = sql_int(&row, 10);
        cause->outside_path = sql_text(&row, 11);
        cause->source = sql_text(&row, 12);
        cause->branch = g_strdup(report->branch);
        g_ptr_array_add(report->causes, cause);
    }
}

/* A PR may hold someone else's commit, so the name decides between the logins of one address. */
char *reports_find_login(Store *store, const Person *person)
{
#define LOGINS_OF(condition) " FROM pull_facts WHERE login NOT NULL AND " condition
#define ONLY_LOGIN(condition)                                                                      \
    "(SELECT login FROM (SELECT min(login COLLATE NOCASE) AS login" LOGINS_OF(                     \
        condition) ") "                                                                            \
                   "WHERE login = (SELECT max(login COLLATE NOCASE)" LOGINS_OF(                    \
                       condition) ") COLLATE NOCASE)"
#define SAME_ADDRESS "address = ?1 COLLATE NOCASE"
#define SAME_NAME "name = ?2 COLLATE NOCASE"
    // clang-format off
    g_auto(Query) row = sql_query(store,
        "SELECT coalesce(" ONLY_LOGIN(SAME_ADDRESS) ", "
                           ONLY_LOGIN(SAME_ADDRESS " AND " SAME_NAME) ", "
                           ONLY_LOGIN(SAME_NAME " AND (?1 IS NULL OR address IS NULL)") ")",
        TEXT(person->address), TEXT(person->name));
    // clang-format on
    return sql_next(&row) ? sql_text(&row, 0) : NULL;
}

void reports_read_people(Store *store, Report *report)
{
    g_auto(Query) row = sql_query(
        store,
        "SELECT blamed, name, address FROM people WHERE report = ? ORDER BY blamed, position",
        NUMBER(report->serial));
    while (sql_next(&row))
        g_ptr_array_add(sql_int(&row, 0) ? report->blamed : report->authors,
                        person_new(sql_peek(&row, 1), NULL, sql_peek(&row, 2)));
    EACH (Person, person, report->blamed)
        if (!person->login)
            person->login = reports_find_login(store, person);
}

Report *reports_get(Store *store, gint64 serial)
{
    g_auto(Query) row = sql_query(
        store,
        "SELECT master, builder, number, time, url, worker, project, step, from_list, "
        "pr, pr_url, title, tags, log_url, "
        "(SELECT sum(count) - 1 FROM copies WHERE report = serial), repository, built, projects, is_log_cut, branch "
        "FROM reports WHERE serial = ?",
        NUMBER(serial));
    if (!sql_next(&row))
        return NULL;
    g_autoptr(Report) report = report_new();
    report->serial = serial;
    report->master = g_strdup(sql_peek(&row, 0));
    report->builder = g_strdup(sql_peek(&row, 1));
    report->number = sql_number(&row, 2);
    report->time = sql_number(&row, 3);
    report->url = g_strdup(sql_peek(&row, 4));
    report->worker = sql_text(&row, 5);
    report->project = sql_text(&row, 6);
    report->step = sql_text(&row, 7);
    report->from_list = sql_int(&row, 8);
    report->pr = sql_int(&row, 9);
    report->pr_url = sql_text(&row, 10);
    report->title = sql_text(&row, 11);
    sql_lines(&row, 12, report->tags);
    report->log_url = sql_text(&row, 13);
    report->duplicates = sql_int(&row, 14);
    report->repository = sql_text(&row, 15);
    report->position = sql_number(&row, 16);
    report->projects = sql_text(&row, 17);
    report->is_log_cut = sql_int(&row, 18);
    report->branch = sql_text(&row, 19);
    read_causes(store, report);
    reports_read_people(store, report);
    episodes_read(store, report);
    return report->causes->len ? g_steal_pointer(&report) : NULL;
}

GArray *reports_on_pull(Store *store, const char *repository, int number)
{
    return sql_numbers(store, "SELECT serial FROM reports WHERE pr = ? AND repository IS ?",
                       NUMBER(number), TEXT(repository));
}

GArray *reports_of_other_crashes(Store *store, const Cause *cause, gint64 since, gint64 until)
{
    return sql_numbers(store,
                       "SELECT report FROM causes WHERE kind IN ('crash', 'sanitizer') "
                       "AND test = ? AND time BETWEEN ? AND ? AND id != ?",
                       TEXT(cause->test), NUMBER(since), NUMBER(until), TEXT(cause->id));
}

gint64 reports_next(Store *store, gint64 serial)
{
    return sql_value(store, "SELECT min(serial) FROM reports WHERE serial > ?", NUMBER(serial));
}

void reports_set_causes(Store *store, gint64 serial, const GPtrArray *causes, const char *log_url)
{
    g_autoptr(GPtrArray) branch = sql_texts(
        store, "SELECT branch FROM reports WHERE serial = ? AND branch NOT NULL", NUMBER(serial));
    cause_set_branch(causes, branch->len ? branch->pdata[0] : NULL);
    const Cause *main_cause = causes->pdata[0];
    dirty_add_report(store, serial);
    if (sql_value(store, "SELECT 1 FROM causes WHERE report = ?", NUMBER(serial))) {
        sql_run(store,
                "INSERT OR IGNORE INTO former_ids SELECT report, id FROM causes "
                "WHERE report = ? AND position = 0 AND id != ?",
                NUMBER(serial), TEXT(main_cause->id));
        sql_run(store, "DELETE FROM causes WHERE report = ?", NUMBER(serial));
    }
    int position = 0;
    EACH (const Cause, cause, causes) {
        g_autofree char *excerpt = list_join(cause->excerpt, "\n");
        sql_run(store,
                "INSERT INTO causes VALUES (?1, ?, (SELECT time FROM reports WHERE serial = ?1), "
                "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                NUMBER(serial), NUMBER(position++), TEXT(cause->id),
                TEXT(cause_kind_names[cause->kind]), TEXT(cause->summary), TEXT(cause->test),
                TEXT(cause->file), NUMBER(cause->line), TEXT(cause->test_file), TEXT(excerpt),
                TEXT(cause->reproduce), TEXT(cause->step), NUMBER(cause->generic),
                TEXT(cause->outside_path), TEXT(cause->source));
    }
    sql_run(store, "UPDATE reports SET log_url = ?1 WHERE serial = ?2 AND log_url IS NOT ?1",
            TEXT(log_url), NUMBER(serial));
    episodes_follow_causes(store, serial);
    dirty_add_causes_of(store, serial);
}

void reports_set_position(Store *store, gint64 serial, gint64 position, const char *projects)
{
    sql_run(store, "UPDATE reports SET built = ?, projects = ? WHERE serial = ?", NUMBER(position),
            TEXT(projects), NUMBER(serial));
    dirty_add_report(store, serial);
}

gboolean reports_put_full_log(Store *store, gint64 serial, const char *url, GBytes *log,
                              gboolean is_cut, const char *step)
{
    if (!sql_run(
            store,
            "INSERT INTO full_logs VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET url = ?2, log = ?3 WHERE (url, log) != (?2, ?3)",
            NUMBER(serial), TEXT(url), PACKED(g_bytes_get_data(log, NULL), g_bytes_get_size(log))))
        return FALSE;
    sql_run(store, "UPDATE reports SET is_log_cut = ?, step = coalesce(step, ?) WHERE serial = ?",
            NUMBER(is_cut), TEXT(step), NUMBER(serial));
    dirty_add_causes_of(store, serial);
    return TRUE;
}

gboolean reports_has_full_log(Store *store, gint64 serial)
{
    return sql_value(store, "SELECT 1 FROM full_logs WHERE report = ?", NUMBER(serial)) != 0;
}

GBytes *reports_full_log(Store *store, gint64 serial, char **url)
{
    g_auto(Query) row =
        sql_query(store, "SELECT url, log FROM full_logs WHERE report = ?", NUMBER(serial));
    if (!sql_next(&row))
        return NULL;
    *url = sql_text(&row, 0);
    return sql_unpack(&row, 1);
}

ReportCounts reports_count(Store *store)
{
    g_auto(Query) row =
        sql_query(store,
                  "SELECT count(*), min(time), max(time), (SELECT count(*) FROM commits), "
                  "(SELECT sum(count) - count(DISTINCT report) FROM copies) FROM reports",
                  NO_VALUES);
    if (!sql_next(&row))
        return (ReportCounts){0};
    return (ReportCounts){sql_number(&row, 0), sql_number(&row, 1), sql_number(&row, 2),
                          sql_number(&row, 3), sql_number(&row, 4)};
}
