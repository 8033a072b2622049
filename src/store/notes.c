#include "store/notes.h"

#include "base/list.h"
#include "store/dirty.h"
#include "store/sql.h"

#define NOTE_COLUMNS "SELECT id, action, value, time, person, label, standing_notes.pull, cause "

static void read_notes(Query *row, GPtrArray *notes)
{
    while (sql_next(row)) {
        Note note = {sql_number(row, 0), sql_int(row, 1),  sql_int(row, 2),  sql_number(row, 3),
                     sql_text(row, 4),   sql_text(row, 5), sql_text(row, 6), sql_text(row, 7)};
        g_ptr_array_add(notes, g_memdup2(&note, sizeof note));
    }
    list_sort(notes, note_compare);
}

void notes_read_of_report(Store *store, gint64 serial, GPtrArray *notes)
{
    g_auto(Query) row =
        sql_query(store, NOTE_COLUMNS "FROM standing_notes WHERE report = ?", NUMBER(serial));
    read_notes(&row, notes);
}

void notes_read_of_incident(Store *store, Incident *incident)
{
    g_auto(Query) row =
        sql_query(store,
                  NOTE_COLUMNS "FROM sightings CROSS JOIN standing_notes USING (report, cause) "
                               "WHERE incident = ? AND EXISTS (SELECT 1 FROM notes) "
                               "GROUP BY id, iif(action = ?, standing_notes.pull, '')",
                  TEXT(incident->id), NUMBER(NOTE_NOT_MINE));
    read_notes(&row, incident->notes);
}

gint64 notes_new_id(Store *store)
{
    return sql_value(store, "SELECT max(id) FROM notes", NO_VALUES) + 1;
}

void notes_add(Store *store, const Note *note, const Report *report)
{
    sql_run(store, "INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)", NUMBER(note->id),
            NUMBER(report->serial), TEXT(note->cause),
            TEXT(report_cause(report, note->cause)->test), NUMBER(note->action),
            NUMBER(note->value), NUMBER(note->time), TEXT(note->person), TEXT(note->by),
            TEXT(note->pull));
    dirty_add_report(store, report->serial);
}

void notes_undo(Store *store, gint64 id)
{
    g_autoptr(GArray) serials =
        sql_numbers(store, "UPDATE notes SET undone = 1 WHERE id = ? RETURNING report", NUMBER(id));
    for (guint i = 0; i < serials->len; i++)
        dirty_add_report(store, g_array_index(serials, gint64, i));
}

int notes_count(Store *store, const char *person, gint64 since)
{
    return (int)sql_value(store,
                          "SELECT count(DISTINCT id) FROM notes WHERE person = ? AND time >= ?",
                          TEXT(person), NUMBER(since));
}

GPtrArray *notes_incidents_of(Store *store, const char *pull, gboolean with_noise)
{
    return sql_texts(
        store,
        "SELECT incident FROM sightings WHERE pull = ?1 AND pull != '' AND verdict != ?2 AND verdict <= ?3 "
        "UNION SELECT incident FROM suspects CROSS JOIN sightings USING (report, cause) "
        "WHERE suspects.pull = ?1 AND verdict != ?2 AND verdict <= ?3 "
        "UNION SELECT id FROM incidents WHERE culprit = ?1 "
        "UNION SELECT incident FROM standing_notes CROSS JOIN sightings USING (report, cause) "
        "WHERE standing_notes.pull = ?1",
        TEXT(pull), NUMBER(VERDICT_INHERITED),
        NUMBER(with_noise ? VERDICT_MACHINE : VERDICT_UNCLEAR));
}

GPtrArray *notes_further_incidents(Store *store, const char *incident)
{
    return sql_texts(
        store,
        "SELECT DISTINCT further.id FROM incidents AS own CROSS JOIN sightings ON report = own.lead "
        "CROSS JOIN incidents AS further ON further.id = incident "
        "WHERE own.id = ?1 AND further.id != ?1 AND max(own.verdict, further.verdict) < ?2 "
        "AND further.culprit IS own.culprit AND NOT EXISTS (SELECT 1 FROM failures "
        "WHERE report = own.lead AND cause = further.cause AND incident = further.id)",
        TEXT(incident), NUMBER(VERDICT_RECURRING));
}

void notes_add_comment(Store *store, const PullEvent *comment, gint64 time)
{
    for (int i = 0; i < comment->statement_count; i++)
        sql_run(store,
                "INSERT OR IGNORE INTO comment_notes (time, pr, login, position, action, value) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                NUMBER(time), NUMBER(comment->pr), TEXT(comment->login), NUMBER(i),
                NUMBER(comment->statements[i].action), NUMBER(comment->statements[i].value));
}

gboolean notes_has_waiting_comment(Store *store)
{
    return sql_value(store, "SELECT 1 FROM comment_notes WHERE is_waiting", NO_VALUES) != 0;
}

static void comment_free(CommentNote *comment)
{
    g_free(comment->login);
    g_free(comment);
}

GPtrArray *notes_waiting_comments(Store *store, gint64 now)
{
    sql_run(store,
            "UPDATE comment_notes SET first_try = coalesce(first_try, ?1), "
            "is_waiting = first_try IS NULL WHERE is_waiting AND coalesce(first_try < ?2, 1)",
            NUMBER(now), NUMBER(now - DAY));
    GPtrArray *comments = list_new(comment_free);
    g_auto(Query) row = sql_query(
        store,
        "SELECT time, pr, login, position, action, value FROM comment_notes "
        "WHERE is_waiting AND login COLLATE NOCASE IN ("
        "SELECT login FROM pull_facts WHERE pr IN (SELECT pr FROM commits) "
        "UNION ALL SELECT login FROM pull_events WHERE kind = ? AND pr IN (SELECT pr FROM commits) "
        "AND repository = (SELECT value FROM meta WHERE name = 'repository')) "
        "ORDER BY time, pr, login, position",
        NUMBER(EVENT_CLOSED));
    while (sql_next(&row)) {
        CommentNote comment = {sql_number(&row, 0),
                               sql_int(&row, 1),
                               sql_text(&row, 2),
                               sql_int(&row, 3),
                               {sql_int(&row, 4), sql_int(&row, 5)}};
        g_ptr_array_add(comments, g_memdup2(&comment, sizeof comment));
    }
    return comments;
}

void notes_finish_comment(Store *store, const CommentNote *comment)
{
    sql_run(
        store,
        "UPDATE comment_notes SET is_waiting = 0 WHERE (time, pr, login, position) = (?, ?, ?, ?)",
        NUMBER(comment->time), NUMBER(comment->pr), TEXT(comment->login),
        NUMBER(comment->position));
}
