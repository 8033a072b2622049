#include "store/evidence.h"

#include "base/list.h"
#include "store/reports.h"
#include "store/sql.h"

#define IN_WINDOW "SELECT serial FROM reports WHERE time >= ?1 AND time < ?2 "

static Query choose_reports(Store *store, const EvidenceQuery *query)
{
    SqlValue since = NUMBER(query->window.since), until = NUMBER(window_end(&query->window));
    if (query->pr)
        return sql_query(store, IN_WINDOW "AND pr = ?", since, until, NUMBER(query->pr));
    if (query->id)
        return sql_query(store,
                         IN_WINDOW "AND serial IN (SELECT report FROM causes WHERE id = ?3 "
                                   "UNION SELECT report FROM former_ids WHERE id = ?3)",
                         since, until, TEXT(query->id));
    if (query->url) {
        gint64 number = 0;
        g_autofree char *builder = NULL;
        g_autofree char *plain = report_parse_url(query->url, &builder, &number);
        g_autofree char *master = plain ? report_master(plain) : NULL;
        return sql_query(store,
                         IN_WINDOW
                         "AND master = ?3 AND number = ?4 "
                         "AND (builder = ?5 OR instr(url, 'builders/' || ?5 || '/builds/'))",
                         since, until, TEXT(master), NUMBER(number), TEXT(builder));
    }
    if (query->with_late)
        return sql_query(store,
                         IN_WINDOW "UNION ALL SELECT serial FROM reports "
                                   "WHERE serial > ?3 AND +time >= ?4 AND +time < min(?1, ?2)",
                         since, until, NUMBER(query->late_after), NUMBER(query->late_since));
    return sql_query(store, IN_WINDOW, since, until);
}

const GArray *evidence_load_sightings(Store *store, Evidence *evidence, const char *id,
                                      gint64 since)
{
    const Report *last = evidence->reports->pdata[evidence->reports->len - 1];
    GArray *sightings = g_array_new(FALSE, FALSE, sizeof(Sighting));
    g_hash_table_insert(evidence->sightings, (gpointer)id, sightings);
    g_auto(Query) row = sql_query(
        store,
        "SELECT pr, causes.time, builder, from_list FROM causes JOIN reports ON serial = report "
        "WHERE id = ? AND causes.time >= ? AND causes.time < ? ORDER BY causes.time, pr, builder",
        TEXT(id), NUMBER(since),
        NUMBER(MIN(window_end(&evidence->window), last->time + EVIDENCE_REACH + 1)));
    while (sql_next(&row)) {
        Sighting sighting = {sql_int(&row, 0), sql_number(&row, 1),
                             g_string_chunk_insert_const(evidence->strings, sql_peek(&row, 2)),
                             sql_int(&row, 3)};
        g_array_append_val(sightings, sighting);
    }
    return sightings;
}

void evidence_load_reports(Store *store, Evidence *evidence, const EvidenceQuery *query)
{
    g_auto(Query) row = choose_reports(store, query);
    while (sql_next(&row)) {
        Report *report = reports_get(store, sql_number(&row, 0));
        if (report)
            g_ptr_array_add(evidence->reports, report);
    }
    list_sort(evidence->reports, report_compare);
}
