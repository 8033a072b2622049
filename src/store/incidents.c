#include "store/incidents.h"

#include "base/list.h"
#include "store/dirty.h"
#include "store/revisions.h"
#include "store/sql.h"

static void refile(Store *store, gint64 serial)
{
    dirty_add(store, &(Dependent){DIRTY_REPORT, "", serial}, TRUE);
}

void incidents_refile(Store *store, const GPtrArray *reports)
{
    EACH (const Report, report, reports)
        refile(store, report->serial);
}

/* Only filing needs the positions, and only those of a breakage. */
static char *text_of_candidates(const Sighting *sighting)
{
    if (!sighting->has_only_batches)
        return NULL;
    GString *text = g_string_new(" ");
    if (sighting->verdict < VERDICT_RECURRING)
        EACH (const BranchCommit, commit, sighting->candidates)
            g_string_append_printf(text, "%" G_GINT64_FORMAT " ", commit->position);
    return g_string_free(text, FALSE);
}

static gboolean has_suspects(Store *store, const Sighting *sighting, gint64 head)
{
    g_auto(Query) row = sql_query(
        store,
        "SELECT pull, relation FROM suspects WHERE report = ? AND cause = ? ORDER BY position",
        NUMBER(head), TEXT(sighting->cause->id));
    EACH (const Suspect, suspect, sighting->suspects) {
        g_autofree char *pull = pull_name(suspect->pull);
        g_autofree char *relation = relation_to_text(suspect->relation);
        if (!sql_next(&row) || !g_str_equal(pull, sql_peek(&row, 0)) ||
            !g_str_equal(relation, sql_peek(&row, 1)))
            return FALSE;
    }
    return !sql_next(&row);
}

static void put_suspects(Store *store, const Sighting *sighting, gint64 head)
{
    int position = 0;
    EACH (const Suspect, suspect, sighting->suspects) {
        g_autofree char *pull = pull_name(suspect->pull);
        g_autofree char *relation = relation_to_text(suspect->relation);
        sql_run(store, "INSERT INTO suspects VALUES (?, ?, ?, ?, ?)", NUMBER(head),
                TEXT(sighting->cause->id), NUMBER(position++), TEXT(pull), TEXT(relation));
    }
}

static void remove_sighting(Store *store, gint64 serial, const char *cause)
{
    revisions_add_report(store, serial);
    sql_run(store, "DELETE FROM sightings WHERE report = ? AND cause = ?", NUMBER(serial),
            TEXT(cause));
    sql_run(store, "DELETE FROM suspects WHERE report = ? AND cause = ?", NUMBER(serial),
            TEXT(cause));
    refile(store, serial);
}

gboolean incidents_put_sighting(Store *store, const Sighting *sighting, const char *incident,
                                gboolean notable)
{
    enum { ABSENT, DIFFERENT, SAME };
    const Report *head = sighting->reports->pdata[0];
    const char *cause = sighting->cause->id;
    g_autofree char *pull = pull_name(sighting->pull), *candidates = text_of_candidates(sighting);
    g_autofree char *findings = finding_list_to_text(sighting->findings);
    gboolean has_changed = FALSE;
    EACH (const Report, report, sighting->reports) {
        gboolean is_head = report == head;
        SqlValue none = TEXT(NULL);
        const SqlValue values[] = {TEXT(cause),
                                   NUMBER(sighting->first),
                                   NUMBER(report->serial),
                                   TEXT(report->builder),
                                   NUMBER(head->serial),
                                   TEXT(incident),
                                   NUMBER(sighting->verdict),
                                   TEXT(pull),
                                   NUMBER(notable),
                                   is_head ? NUMBER(incident_width_as_flake(sighting)) : none,
                                   is_head ? TEXT(findings) : none,
                                   is_head ? TEXT(candidates) : none,
                                   is_head ? NUMBER(sighting->singled_by_rank) : none,
                                   is_head ? NUMBER(sighting->recognised) : none,
                                   NUMBER(sighting->flake_end),
                                   NUMBER(sighting->is_proof),
                                   NO_VALUES};
        /* The query names ?16 only because SQLite refuses more values than it has parameters. */
        gint64 stored = sql_first_number(sql_prepare_borrowing(
            store,
            "SELECT 1 + ((first, builder, head, incident, verdict, pull, notable, width, findings, "
            "candidates, singled_by_rank, flake_end) "
            "IS (?2, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?15)), ?16 "
            "FROM sightings WHERE report = ?3 AND cause = ?1",
            values));
        if (stored == SAME &&
            (!is_head || !candidates || has_suspects(store, sighting, head->serial))) {
            /* `recognised` counts only for a flake's first hit, and `is_proof` only for what is
             * read, so a new value is no change. */
            sql_finish(
                sql_prepare_borrowing(store,
                                      "UPDATE sightings SET recognised = ?14, is_proof = ?16 "
                                      "WHERE report = ?3 AND cause = ?1",
                                      values));
            continue;
        }
        if (stored != ABSENT)
            remove_sighting(store, report->serial, cause);
        sql_finish(sql_prepare_borrowing(
            store, "INSERT INTO sightings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            values));
        if (is_head)
            put_suspects(store, sighting, head->serial);
        has_changed = TRUE;
    }
    return has_changed;
}

void incidents_remove_lost_sightings(Store *store, const char *cause, Span span)
{
    g_autoptr(GArray) lost = sql_numbers(
        store,
        "SELECT report FROM sightings WHERE cause = ?1 AND first BETWEEN ?2 AND ?3 AND NOT EXISTS "
        "(SELECT 1 FROM causes WHERE causes.report = sightings.report AND +id = ?1)",
        TEXT(cause), SPAN(span));
    for (guint i = 0; i < lost->len; i++)
        remove_sighting(store, g_array_index(lost, gint64, i), cause);
}

/* Adds `name` to `list` unless it is empty or in `seen`, which borrows it. Returns the list's copy.
 */
static const char *add_once(GPtrArray *list, GHashTable *seen, const char *name)
{
    char *known = g_hash_table_lookup(seen, name);
    if (!known && *name) {
        known = g_strdup(name);
        g_ptr_array_add(list, known);
        g_hash_table_add(seen, known);
    }
    return known;
}

/* Fills in the extent, the health and `last`, from the sightings that began at `since` or later. */
static void add_up(Store *store, Incident *incident, gint64 since)
{
    g_autoptr(GPtrArray) authors = list_new(g_free);
    Extent *extent = &incident->extent;
    GPtrArray *lists[] = {extent->builders, extent->workers, extent->prs, authors};
    GHashTable *seen[G_N_ELEMENTS(lists)];
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        seen[i] = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) recoveries = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_auto(Query) row = sql_query(
        store,
        "SELECT reports.builder, coalesce(worker, reports.builder), iif(pulls.number > 0, pull, ''), "
        "author, reports.time, NOT from_list AND built, state, episodes.time "
        "FROM sightings CROSS JOIN reports ON serial = sightings.report "
        "LEFT JOIN episodes USING (report, cause) LEFT JOIN pulls ON name = pull "
        "WHERE incident = ?1 AND first >= ?2 "
        "ORDER BY reports.time, reports.builder, reports.number, master",
        TEXT(incident->id), NUMBER(since));
    while (sql_next(&row)) {
        const char *builder = add_once(lists[0], seen[0], sql_peek(&row, 0));
        for (gsize i = 1; i < G_N_ELEMENTS(lists); i++)
            add_once(lists[i], seen[i], sql_peek(&row, (int)i));
        incident->last = sql_number(&row, 4);
        extent->since = extent->reports++ ? extent->since : incident->last;
        extent->batches += sql_int(&row, 5);
        Recovery recovery = {.state = sql_int(&row, 6), .time = sql_number(&row, 7)};
        g_hash_table_insert(recoveries, (gpointer)builder, g_memdup2(&recovery, sizeof recovery));
    }
    extent->authors = (int)authors->len;
    EACH (const char, builder, extent->builders)
        incident_count_builder(&incident->health, g_hash_table_lookup(recoveries, builder));
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        g_hash_table_unref(seen[i]);
}

/* The search finds a report by the ids that are tied to it, so a move revises both reports. */
static void tie_id(Store *store, const char *id, gint64 serial, const char *cause)
{
    gint64 former = sql_value(store, "SELECT report FROM incident_ids WHERE id = ?", TEXT(id));
    sql_run(store, "REPLACE INTO incident_ids VALUES (?, ?, ?)", TEXT(id), NUMBER(serial),
            TEXT(cause));
    if (former && former != serial) {
        revisions_add_report(store, former);
        revisions_add_report(store, serial);
    }
}

/* Returns whether the row differs from before. `first_report` is the one that its id is tied to. */
static gboolean put_row(Store *store, const Incident *incident, const char *cause, gint64 lead,
                        gint64 first_report)
{
    const Extent *extent = &incident->extent;
    const Health *health = &incident->health;
    IncidentState state = incident->closed_by                 ? incident->state
                          : health->green == health->builders ? STATE_GREEN
                                                              : STATE_OPEN;
    g_autofree char *culprit = incident->culprit ? pull_name(incident->culprit) : NULL;
    g_autofree char *builders = list_join(extent->builders, "\n");
    g_autofree char *workers = list_join(extent->workers, "\n"),
                    *prs = list_join(extent->prs, "\n");
    g_autoptr(GString) parts = g_string_new(NULL);
    EACH (const FixPart, part, incident->parts)
        g_string_append_printf(parts, "%s%s%s", parts->len ? "\n" : "", part->is_guess ? "?" : "",
                               part->commit->sha);
#define COLUMNS                                                                                     \
    "(verdict, state, lead, culprit, closed_by, first, last, began, recognised, reports, batches, " \
    "authors, since, red, green, green_since, red_seen, builders, workers, prs, parts)"
#define VALUES                                                                                      \
    "?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21, ?22, " \
    "?23"
    if (!sql_run(store,
                 "INSERT INTO incidents VALUES (?1, ?2, " VALUES ") ON CONFLICT DO UPDATE "
                 "SET " COLUMNS " = (" VALUES ") WHERE " COLUMNS " IS NOT (" VALUES ")",
                 TEXT(incident->id), TEXT(cause), NUMBER(incident->verdict), NUMBER(state),
                 NUMBER(lead), TEXT(culprit),
                 TEXT(incident->closed_by ? incident->closed_by->sha : NULL),
                 NUMBER(incident->first), NUMBER(incident->last), NUMBER(incident->began),
                 NUMBER(incident->recognised), NUMBER(extent->reports), NUMBER(extent->batches),
                 NUMBER(extent->authors), NUMBER(extent->since), NUMBER(health->red),
                 NUMBER(health->green), NUMBER(health->green_since), NUMBER(health->red_seen),
                 TEXT(builders), TEXT(workers), TEXT(prs), TEXT(parts->str)))
        return FALSE;
    tie_id(store, incident->id, first_report, cause);
    return TRUE;
}

static gint64 serial_of_first(const GPtrArray *reports)
{
    return ((const Report *)reports->pdata[0])->serial;
}

void incidents_put(Store *store, Incident *incident, gboolean touched)
{
    add_up(store, incident, 0);
    const Sighting *lead = incident->lead;
    /* Wherever one of its reports is shown, so is the whole incident. */
    if (put_row(store, incident, lead->cause->id, serial_of_first(lead->reports),
                serial_of_first(incident->reports)) ||
        touched)
        incidents_refile(store, incident->reports);
}

gint64 incidents_first_hit(Store *store, const char *cause, Span span)
{
    return sql_value(store,
                     "SELECT first FROM sightings WHERE cause = ? AND first BETWEEN ? AND ? "
                     "AND verdict = ? ORDER BY first LIMIT 1",
                     TEXT(cause), SPAN(span), NUMBER(VERDICT_RECURRING));
}

/* Takes `serials`. */
static void refile_all(Store *store, GArray *serials)
{
    for (guint i = 0; i < serials->len; i++)
        refile(store, g_array_index(serials, gint64, i));
    g_array_unref(serials);
}

void incidents_name_flake(Store *store, const char *cause, const char *id, Span series,
                          gint64 flake_end)
{
    refile_all(store,
               sql_numbers(
                   store,
                   "UPDATE sightings INDEXED BY sightings_by_incident SET incident = ?2 "
                   "WHERE first BETWEEN ?3 AND ?4 AND flake_end = ?6 "
                   "AND incident IN (SELECT id FROM incidents WHERE cause = ?1 "
                   "AND last >= ?3 AND first <= ?4 AND verdict = ?5 AND id != ?2) RETURNING report",
                   TEXT(cause), TEXT(id), SPAN(series), NUMBER(VERDICT_RECURRING),
                   NUMBER(flake_end)));
}

void incidents_put_flake(Store *store, const char *cause, const char *id, Span series,
                         gint64 flake_end, const FlakeEnd *next)
{
#define HIT(end, order)                                                                            \
    "SELECT head, first, recognised FROM sightings CROSS JOIN reports ON serial = report "         \
    "WHERE incident = ?1 AND first = (SELECT " end "(first) FROM sightings WHERE incident = ?1) "  \
    "AND report = head ORDER BY reports.builder " order ", number " order
    g_auto(Query) first = sql_query(store, HIT("min", "ASC"), TEXT(id));
    g_auto(Query) last = sql_query(store, HIT("max", "DESC"), TEXT(id));
    if (!sql_next(&first) || !sql_next(&last))
        return;
    gint64 recent = sql_number(&last, 1) - EVIDENCE_REACH;
    g_autoptr(Incident) flake = incident_new();
    flake->id = g_strdup(id);
    flake->verdict = VERDICT_RECURRING;
    flake->began = MAX(series.first, flake_end);
    flake->first =
        series.first < recent && series.first > flake_end ? series.first : sql_number(&first, 1);
    flake->recognised = sql_number(&first, 2);
    Commit closing = {.sha = next->sha};
    if (next->time <= sql_number(&last, 1) + EVIDENCE_REACH) {
        flake->closed_by = &closing;
        flake->state = next->state;
    }
    add_up(store, flake, recent);
    /* The search finds each hit by the commit that ended the flake. */
    refile_all(store,
               sql_numbers(store,
                           "SELECT report FROM incidents CROSS JOIN sightings ON incident = id "
                           "WHERE id = ? AND closed_by IS NOT ?",
                           TEXT(id), TEXT(flake->closed_by ? closing.sha : NULL)));
    if (put_row(store, flake, cause, sql_number(&last, 0), sql_number(&first, 0))) {
        revisions_add(store, REVISED_INCIDENT, id);
        revisions_add(store, REVISED_CAUSE, cause);
    }
}

void incidents_remove_empty(Store *store, const char *cause, Span span)
{
    g_autoptr(GPtrArray) ids =
        sql_texts(store,
                  "DELETE FROM incidents WHERE cause = ? AND last >= ? AND first <= ? "
                  "AND NOT EXISTS (SELECT 1 FROM sightings WHERE incident = id) RETURNING id",
                  TEXT(cause), SPAN(span));
    EACH (const char, id, ids)
        revisions_add(store, REVISED_INCIDENT, id);
}

char *incidents_find(Store *store, const char *id)
{
    /* New rules may have given the report other causes. */
    g_auto(Query) row = sql_query(
        store,
        "SELECT id FROM incidents WHERE id = ?1 UNION ALL "
        "SELECT incident FROM incident_ids CROSS JOIN sightings USING (report, cause) WHERE id = ?1 "
        "UNION ALL SELECT incident FROM incident_ids CROSS JOIN failures USING (report) "
        "WHERE id = ?1 AND position = 0",
        TEXT(id));
    return sql_next(&row) ? sql_text(&row, 0) : NULL;
}

char *incidents_score(Store *store, gint64 serial, const char *question)
{
    g_auto(Query) row =
        sql_query(store, "SELECT answer FROM scores WHERE report = ? AND question = ?",
                  NUMBER(serial), TEXT(question));
    return sql_next(&row) ? sql_text(&row, 0) : NULL;
}

void incidents_put_score(Store *store, gint64 serial, const char *question, gint64 until,
                         const char *answer)
{
    sql_run(store, "REPLACE INTO scores VALUES (?, ?, ?, ?)", NUMBER(serial), TEXT(question),
            NUMBER(until), TEXT(answer));
}
