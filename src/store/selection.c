#include "store/selection.h"

#include "base/list.h"
#include "store/commits.h"
#include "store/discussion.h"
#include "store/notes.h"
#include "store/pulls.h"
#include "store/reports.h"
#include "store/sql.h"

#include <stdlib.h>
#include <string.h>

/* A report's row in `sightings`. */
typedef struct {
    gint64 head;
    Verdict verdict;
    char *incident;
} SightingRow;

/* One of its rows in `failures`. */
typedef struct {
    char *pull;
    const Cause *cause;
    gint64 deciding_head;
    char *deciding_cause;
    Verdict verdict;
} FailureRow;

typedef struct {
    Report *report;
    SightingRow *sightings; /* one for each cause */
    GPtrArray *failures;    /* FailureRow * */
} ReadReport;

static void failure_row_free(FailureRow *row)
{
    g_free(row->pull);
    g_free(row->deciding_cause);
    g_free(row);
}

static void read_report_free(ReadReport *read)
{
    for (guint i = 0; i < read->report->causes->len; i++)
        g_free(read->sightings[i].incident);
    g_free(read->sightings);
    g_ptr_array_unref(read->failures);
    report_free(read->report);
    g_free(read);
}

static GHashTable *table_of(GDestroyNotify free_value)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

Selection *selection_new(Store *store, const Window *window, gint64 as_of)
{
    Selection *selection = g_new(Selection, 1);
    *selection = (Selection){
        .window = *window,
        .as_of = as_of,
        .failures = list_new(failure_free),
        .background = g_hash_table_new(NULL, NULL),
        .set_aside = list_new(set_aside_free),
        .builders = list_new(build_state_free),
        .store = store,
        .reports = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)read_report_free),
        .pulls = table_of((GDestroyNotify)pull_free),
        .commits = table_of((GDestroyNotify)commit_free),
        .incidents = table_of((GDestroyNotify)incident_free),
        .sightings = table_of((GDestroyNotify)incident_sighting_free),
        .build_counts = table_of(g_free),
    };
    return selection;
}

void selection_free(Selection *selection)
{
    g_ptr_array_unref(selection->failures);
    g_ptr_array_unref(selection->set_aside);
    g_ptr_array_unref(selection->builders);
    GHashTable *tables[] = {selection->background,  selection->reports,   selection->pulls,
                            selection->commits,     selection->incidents, selection->sightings,
                            selection->build_counts};
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    g_free(selection);
}

static Commit *read_commit(gpointer data, const char *sha)
{
    Selection *selection = data;
    Commit *commit = g_hash_table_lookup(selection->commits, sha);
    if (!commit && (commit = commits_get(selection->store, sha)))
        g_hash_table_insert(selection->commits, g_strdup(sha), commit);
    return commit;
}

const Pull *selection_pull(Selection *selection, const char *name)
{
    Pull *pull = g_hash_table_lookup(selection->pulls, name);
    if (!pull) {
        pull = pulls_read(selection->store, name, read_commit, selection);
        g_hash_table_insert(selection->pulls, g_strdup(name), pull);
    }
    return pull;
}

static void read_rows(Selection *selection, ReadReport *read)
{
    Report *report = read->report;
    g_auto(Query) seen = sql_query(
        selection->store, "SELECT cause, head, verdict, incident FROM sightings WHERE report = ?",
        NUMBER(report->serial));
    while (sql_next(&seen)) {
        guint index = 0;
        if (g_ptr_array_find(report->causes, report_cause(report, sql_peek(&seen, 0)), &index))
            read->sightings[index] =
                (SightingRow){sql_number(&seen, 1), sql_int(&seen, 2), sql_text(&seen, 3)};
    }
    g_auto(Query) filed = sql_query(
        selection->store,
        "SELECT failures.pull, failures.cause, head, deciding_cause, failures.verdict "
        "FROM failures CROSS JOIN "
        "sightings ON sightings.report = deciding_report AND sightings.cause = deciding_cause "
        "WHERE failures.report = ? ORDER BY position",
        NUMBER(report->serial));
    while (sql_next(&filed)) {
        const Cause *cause = report_cause(report, sql_peek(&filed, 1));
        if (!cause)
            continue;
        FailureRow row = {sql_text(&filed, 0), cause, sql_number(&filed, 2), sql_text(&filed, 3),
                          sql_int(&filed, 4)};
        if (!read->failures->len && !report->pr && *row.pull == '#')
            report->pr = (int)strtol(row.pull + 1, NULL, 10);
        g_ptr_array_add(read->failures, g_memdup2(&row, sizeof row));
    }
}

/* NULL if it is gone. */
static const ReadReport *read_report(Selection *selection, gint64 serial)
{
    ReadReport *read = g_hash_table_lookup(selection->reports, GSIZE_TO_POINTER(serial));
    Report *report = read ? NULL : reports_get(selection->store, serial);
    if (!report)
        return read;
    read = g_new(ReadReport, 1);
    *read =
        (ReadReport){report, g_new0(SightingRow, report->causes->len), list_new(failure_row_free)};
    g_hash_table_insert(selection->reports, GSIZE_TO_POINTER(serial), read);
    read_rows(selection, read);
    g_autofree char *pull = pull_name_of(report->repository, report->pr);
    selection_pull(selection, pull);
    return read;
}

static const SightingRow *row_of(const ReadReport *read, const Cause *cause)
{
    guint index = 0;
    g_ptr_array_find(read->report->causes, cause, &index);
    return &read->sightings[index];
}

static void read_suspects(Selection *selection, Sighting *sighting, gint64 head)
{
    g_auto(Query) row = sql_query(
        selection->store,
        "SELECT pull, relation FROM suspects WHERE report = ? AND cause = ? ORDER BY position",
        NUMBER(head), TEXT(sighting->cause->id));
    while (sql_next(&row)) {
        Suspect suspect = {selection_pull(selection, sql_peek(&row, 0)),
                           relation_from_text(sql_peek(&row, 1))};
        g_ptr_array_add(sighting->suspects, g_memdup2(&suspect, sizeof suspect));
    }
}

/* Returns it with only its first report, and perhaps without its incident; or NULL. */
static Sighting *read_head(Selection *selection, gint64 head, const char *cause)
{
    g_autofree char *key = g_strdup_printf("%" G_GINT64_FORMAT " %s", head, cause);
    Sighting *sighting = g_hash_table_lookup(selection->sightings, key);
    const ReadReport *read = sighting ? NULL : read_report(selection, head);
    if (!read || !report_cause(read->report, cause))
        return sighting;
    g_auto(Query) row = sql_query(selection->store,
                                  "SELECT pull, verdict, findings, candidates NOT NULL "
                                  "FROM sightings WHERE report = ? AND cause = ?",
                                  NUMBER(head), TEXT(cause));
    if (!sql_next(&row))
        return NULL;
    sighting = incident_sighting_new(selection_pull(selection, sql_peek(&row, 0)),
                                     report_cause(read->report, cause));
    g_ptr_array_add(sighting->reports, read->report);
    sighting->first = read->report->time;
    sighting->verdict = sql_int(&row, 1);
    finding_add_from_text(sighting->findings, sql_peek(&row, 2));
    sighting->has_only_batches = sql_int(&row, 3);
    if (sighting->has_only_batches)
        read_suspects(selection, sighting, head);
    g_hash_table_insert(selection->sightings, g_steal_pointer(&key), sighting);
    return sighting;
}

static void read_whole(Selection *selection, Incident *incident)
{
    const char *cause = incident->lead->cause->id;
    g_autoptr(GArray) serials = sql_numbers(
        selection->store, "SELECT report FROM sightings WHERE incident = ?", TEXT(incident->id));
    for (guint i = 0; i < serials->len; i++) {
        const ReadReport *read = read_report(selection, g_array_index(serials, gint64, i));
        if (read && report_cause(read->report, cause))
            g_ptr_array_add(incident->reports, read->report);
    }
    list_sort(incident->reports, report_compare);
    EACH (Report, report, incident->reports) {
        gint64 head =
            row_of(read_report(selection, report->serial), report_cause(report, cause))->head;
        Sighting *sighting = read_head(selection, head, cause);
        if (sighting && head == report->serial) {
            sighting->incident = incident;
            g_ptr_array_add(incident->sightings, sighting);
        } else if (sighting) {
            g_ptr_array_add(sighting->reports, report);
        }
    }
}

static void read_culprit(Selection *selection, Incident *incident, const char *name)
{
    Pull *culprit = (Pull *)selection_pull(selection, name);
    incident->culprit = culprit;
    if (!culprit->last_comment)
        culprit->last_comment =
            discussion_last_comment(selection->store, culprit->repository, culprit->number);
}

static void read_parts(Selection *selection, Incident *incident, const Query *row, int column)
{
    g_autoptr(GPtrArray) lines = list_new(g_free);
    sql_lines(row, column, lines);
    EACH (const char, line, lines) {
        gboolean is_guess = *line == '?';
        const Commit *commit = read_commit(selection, line + is_guess);
        if (commit)
            incident_add_part(incident, commit, is_guess);
    }
}

static void read_notes(const Selection *selection, Incident *incident)
{
    notes_read_of_incident(selection->store, incident);
    EACH (const Note, note, incident->notes)
        if (note->action == NOTE_CLAIM && note->time > selection->as_of - NOTE_CLAIM_LASTS &&
            !incident->closed_by &&
            (incident->state != STATE_GREEN || incident->verdict == VERDICT_RECURRING))
            incident->claim = note;
}

const Incident *selection_incident(Selection *selection, const char *id)
{
    Incident *incident = id ? g_hash_table_lookup(selection->incidents, id) : NULL;
    if (incident || !id)
        return incident;
    g_auto(Query) row = sql_query(
        selection->store,
        "SELECT cause, lead, verdict, state, culprit, closed_by, first, last, began, recognised, "
        "reports, batches, authors, since, red, green, green_since, red_seen, builders, workers, prs, "
        "parts FROM incidents WHERE id = ?",
        TEXT(id));
    Sighting *lead =
        sql_next(&row) ? read_head(selection, sql_number(&row, 1), sql_peek(&row, 0)) : NULL;
    if (!lead)
        return NULL;
    incident = incident_new();
    g_hash_table_insert(selection->incidents, g_strdup(id), incident);
    incident->id = g_strdup(id);
    incident->lead = lead;
    lead->incident = incident;
    incident->verdict = sql_int(&row, 2);
    if (*sql_peek(&row, 4))
        read_culprit(selection, incident, sql_peek(&row, 4));
    if (*sql_peek(&row, 5))
        incident->closed_by = read_commit(selection, sql_peek(&row, 5));
    incident->first = sql_number(&row, 6);
    incident->last = sql_number(&row, 7);
    incident->began = sql_number(&row, 8);
    incident->recognised = sql_number(&row, 9);
    Extent *extent = &incident->extent;
    extent->reports = sql_int(&row, 10);
    extent->batches = sql_int(&row, 11);
    extent->authors = sql_int(&row, 12);
    extent->since = sql_number(&row, 13);
    sql_lines(&row, 18, extent->builders);
    sql_lines(&row, 19, extent->workers);
    sql_lines(&row, 20, extent->prs);
    read_parts(selection, incident, &row, 21);
    incident->health = (Health){(int)extent->builders->len, sql_int(&row, 14), sql_int(&row, 15),
                                sql_number(&row, 16), sql_number(&row, 17)};
    incident->state =
        incident_state_at(sql_int(&row, 3), incident->health.red, incident->last, selection->as_of);
    read_notes(selection, incident);
    if (incident_is_breakage(incident) && !selection->is_brief)
        read_whole(selection, incident);
    return incident;
}

/* NULL unless it and its incident are stored. */
static const Sighting *read_sighting(Selection *selection, gint64 head, const char *cause)
{
    Sighting *sighting = read_head(selection, head, cause);
    if (sighting && !sighting->incident)
        sighting->incident = selection_incident(
            selection, row_of(read_report(selection, head), sighting->cause)->incident);
    return sighting && sighting->incident ? sighting : NULL;
}

static void add_to_failures(Selection *selection, GHashTable *failures, const ReadReport *read)
{
    EACH (const Cause, cause, read->report->causes)
        if (row_of(read, cause)->verdict == VERDICT_RECURRING)
            selection_incident(selection, row_of(read, cause)->incident);
    EACH (const FailureRow, row, read->failures) {
        const Incident *shown = selection_incident(selection, row_of(read, row->cause)->incident);
        const Sighting *deciding =
            read_sighting(selection, row->deciding_head, row->deciding_cause);
        if (!shown || !deciding)
            continue;
        Failure like = {selection_pull(selection, row->pull), row->cause, deciding, row->verdict,
                        .is_further = row != read->failures->pdata[0]};
        g_autofree char *key =
            g_strdup_printf("%d %s %s %s", like.is_further, row->pull,
                            *row->pull ? row->cause->id : shown->id, deciding->incident->id);
        Failure *failure = g_hash_table_lookup(failures, key);
        if (failure) {
            g_ptr_array_add(failure->reports, read->report);
            continue;
        }
        failure = failure_new_like(&like, read->report);
        g_ptr_array_add(selection->failures, failure);
        g_hash_table_insert(failures, g_steal_pointer(&key), failure);
    }
}

static int compare_read(gconstpointer a, gconstpointer b)
{
    return report_compare(((const ReadReport *)a)->report, ((const ReadReport *)b)->report);
}

void selection_read(Selection *selection, GArray *serials, GArray *background)
{
    guint asked = serials->len;
    if (background) {
        g_array_append_vals(serials, background->data, background->len);
        g_array_unref(background);
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) added = g_ptr_array_new();
    for (guint i = 0; i < serials->len; i++) {
        const ReadReport *read = read_report(selection, g_array_index(serials, gint64, i));
        if (!read || read->report->time >= window_end(&selection->window) ||
            !g_hash_table_add(seen, (gpointer)read))
            continue;
        g_ptr_array_add(added, (gpointer)read);
        if (i >= asked)
            g_hash_table_add(selection->background, read->report);
    }
    g_array_unref(serials);
    list_sort(added, compare_read);
    g_autoptr(GHashTable) failures = table_of(NULL);
    EACH (const ReadReport, read, added)
        add_to_failures(selection, failures, read);
}

const BuilderState *selection_builder(const Selection *selection, const char *name)
{
    EACH (const BuilderState, state, selection->builders)
        if (g_str_equal(state->name, name))
            return state;
    return NULL;
}

BuildCounts selection_count_builds(const Selection *selection, const BuilderState *builder,
                                   const Window *window)
{
    g_autofree char *key = g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s",
                                           window->since, window_end(window), builder->name);
    const BuildCounts *known = g_hash_table_lookup(selection->build_counts, key);
    if (known)
        return *known;
    BuildCounts counts = builds_count(selection->store, builder->key, window);
    g_hash_table_insert(selection->build_counts, g_steal_pointer(&key),
                        g_memdup2(&counts, sizeof counts));
    return counts;
}

const Pull *selection_pull_of(const Selection *selection, const Report *report)
{
    g_autofree char *name = pull_name_of(report->repository, report->pr);
    return g_hash_table_lookup(selection->pulls, name);
}

static const SightingRow *find_row(const Selection *selection, const Report *report,
                                   const Cause *cause)
{
    return row_of(g_hash_table_lookup(selection->reports, GSIZE_TO_POINTER(report->serial)), cause);
}

Verdict selection_verdict(const Selection *selection, const Report *report, const Cause *cause)
{
    return find_row(selection, report, cause)->verdict;
}

const Incident *selection_incident_of(const Selection *selection, const Report *report,
                                      const Cause *cause)
{
    const char *id = find_row(selection, report, cause)->incident;
    return id ? g_hash_table_lookup(selection->incidents, id) : NULL;
}
