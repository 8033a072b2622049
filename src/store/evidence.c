#include "store/evidence.h"

#include "base/list.h"
#include "store/mails.h"
#include "store/pulls.h"
#include "store/reports.h"
#include "store/sql.h"

#include <string.h>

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

static void load_sightings(Store *store, Evidence *evidence, const char *id, gint64 since)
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
        pulls_load(store, evidence, sighting.pr);
    }
}

/* A reland may come long after the first try, so its causes are looked for in all of the past. */
static void load_history(Store *store, Evidence *evidence, gboolean of_relands)
{
    EACH (const Report, report, evidence->reports) {
        if (of_relands && pulls_load(store, evidence, report->pr)->intent.action != ACTION_RELAND)
            continue;
        const Report *first = evidence->reports->pdata[0];
        EACH (const Cause, cause, report->causes)
            if (cause->kind != KIND_INFRA && !g_hash_table_contains(evidence->sightings, cause->id))
                load_sightings(store, evidence, cause->id,
                               of_relands ? 0 : first->time - EVIDENCE_REACH);
    }
}

static void load_reports(Store *store, Evidence *evidence, const EvidenceQuery *query)
{
    g_auto(Query) row = choose_reports(store, query);
    while (sql_next(&row)) {
        Report *report = reports_get(store, sql_number(&row, 0));
        if (report)
            g_ptr_array_add(evidence->reports, report);
    }
    list_sort(evidence->reports, report_compare);
}

Evidence *evidence_load(Store *store, const EvidenceQuery *query, GError **error)
{
    g_autoptr(Evidence) evidence = evidence_new(&query->window);
    store_begin_reading(store);
    load_reports(store, evidence, query);
    load_history(store, evidence, TRUE);
    load_history(store, evidence, FALSE);
    for (guint i = 0; query->watched && i < query->watched->len; i++)
        pulls_load(store, evidence, g_array_index(query->watched, int, i));
    if (!query->pr && !query->id && !query->url)
        g_ptr_array_extend_and_steal(
            evidence->set_aside,
            mails_set_aside(store, 0, query->with_late ? query->late_since : query->window.since,
                            window_end(&query->window)));
    return store_commit(store, error) ? g_steal_pointer(&evidence) : NULL;
}
