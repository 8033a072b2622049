#include "store/failures.h"

#include "base/list.h"
#include "store/dirty.h"
#include "store/revisions.h"
#include "store/sql.h"

#define MARKED "(SELECT time FROM dirty WHERE kind = ?1)"
#define STRING_BLOCK_BYTES 4096

/* The causes that are filed together. */
typedef struct {
    char *pull;
    gboolean is_batch;
    GPtrArray *causes; /* JudgedCause * */
    GStringChunk *strings;
} FilingGroup;

static void file_group(Store *store, FilingGroup *group, ReportFiler file)
{
    if (!group->causes->len)
        return;
    g_autoptr(GPtrArray) filings = file(group->pull, group->is_batch, group->causes);
    int position = 0;
    EACH (const Filing, filing, filings) {
        position = filing->is_further ? position + 1 : 0;
        sql_run(
            store,
            "INSERT INTO failures VALUES (?1, ?2, (SELECT time FROM reports WHERE serial = ?1), "
            "(SELECT builder FROM reports WHERE serial = ?1), ?3, ?4, ?5, ?6, "
            "(SELECT incident FROM sightings WHERE report = ?5 AND cause = ?6), ?7)",
            NUMBER(filing->shown->report), NUMBER(position), TEXT(filing->pull),
            TEXT(filing->shown->cause), NUMBER(filing->deciding->report),
            TEXT(filing->deciding->cause), NUMBER(filing->verdict));
    }
    g_ptr_array_set_size(group->causes, 0);
    g_string_chunk_clear(group->strings);
}

static void add_cause(FilingGroup *group, const Query *row)
{
    GStringChunk *strings = group->strings;
    const char *candidates = sql_peek(row, 12);
    JudgedCause cause = {
        .report = sql_number(row, 3),
        .cause = g_string_chunk_insert(strings, sql_peek(row, 4)),
        .step = g_string_chunk_insert(strings, sql_peek(row, 13)),
        .is_vague = sql_int(row, 5),
        .verdict = sql_int(row, 6),
        .urgency = failure_urgency_of(sql_int(row, 6), sql_int(row, 7)),
        .pull = g_string_chunk_insert(strings, sql_peek(row, 8)),
        .is_culprit = sql_int(row, 9),
        .position = sql_number(row, 10),
        .singled_by_rank = sql_int(row, 11),
        .candidates = *candidates ? g_string_chunk_insert(strings, candidates) : NULL,
    };
    g_ptr_array_add(group->causes, g_memdup2(&cause, sizeof cause));
}

static void file_marked(Store *store, ReportFiler file)
{
    FilingGroup group = {.causes = list_new(g_free),
                         .strings = g_string_chunk_new(STRING_BLOCK_BYTES)};
    g_auto(Query) row = sql_query(
        store,
        "SELECT reports.repository, pr, NOT from_list AND built, serial, causes.id, generic AND test IS NULL, "
        "own.verdict, state, own.pull, own.pull = culprit, "
        "(SELECT position FROM pulls CROSS JOIN changes USING (sha) WHERE name = own.pull), "
        "head.singled_by_rank, head.candidates, causes.step "
        "FROM reports CROSS JOIN causes ON causes.report = serial "
        "CROSS JOIN sightings AS own ON own.report = serial AND own.cause = causes.id "
        "CROSS JOIN sightings AS head ON head.report = own.head AND head.cause = own.cause "
        "CROSS JOIN incidents ON incidents.id = own.incident "
        "WHERE serial IN " MARKED " AND NOT EXISTS (SELECT 1 FROM causes AS any "
        "WHERE report = serial AND NOT EXISTS (SELECT 1 FROM sightings "
        "WHERE report = serial AND cause = any.id)) "
        "ORDER BY reports.repository, pr, reports.time, reports.builder, number, serial, "
        "causes.position",
        NUMBER(DIRTY_REPORT));
    for (gint64 previous = 0; sql_next(&row); previous = sql_number(&row, 3)) {
        g_autofree char *pull = pull_name_of(sql_peek(&row, 0), sql_int(&row, 1));
        if (*pull ? g_strcmp0(pull, group.pull) != 0 : sql_number(&row, 3) != previous) {
            file_group(store, &group, file);
            g_free(group.pull);
            group.pull = g_steal_pointer(&pull);
            group.is_batch = !*group.pull && sql_int(&row, 2);
        }
        add_cause(&group, &row);
    }
    file_group(store, &group, file);
    g_free(group.pull);
    g_ptr_array_unref(group.causes);
    g_string_chunk_free(group.strings);
}

void failures_update(Store *store, ReportFiler file)
{
    SqlValue kind = NUMBER(DIRTY_REPORT);
    if (!sql_value(store, "SELECT 1 FROM dirty WHERE kind = ?", kind))
        return;
    sql_run(store,
            "INSERT OR IGNORE INTO dirty SELECT ?1, '', serial, 1 FROM reports WHERE pr IN "
            "(SELECT pr FROM reports WHERE serial IN " MARKED " AND pr > 0)",
            kind);
    if (sql_value(store, "SELECT 1 FROM failures WHERE report IN " MARKED, kind)) {
        revisions_add_dirty_reports(store, DIRTY_REPORT);
        sql_run(store, "DELETE FROM failures WHERE report IN " MARKED, kind);
    }
    file_marked(store, file);
    revisions_add_dirty_reports(store, DIRTY_REPORT);
    dirty_remove(store, DIRTY_REPORT, "", 0, G_MAXINT64);
}
