#include "store/standing.h"

#include "base/list.h"
#include "model/incident.h"
#include "store/builds.h"
#include "store/sql.h"

/* What the reports of one breakage say of its span. */
typedef struct {
    gint64 first;   /* the earliest candidate of any sighting */
    gint64 failed;  /* the first position that failed */
    gint64 failing; /* the last */
    GArray *passes; /* gint64: where it was absent again on some builder */
} Bounds;

static Bounds read_bounds(Store *store, const char *incident, GHashTable *sound)
{
    Bounds bounds = {G_MAXINT64, G_MAXINT64, 0, g_array_new(FALSE, FALSE, sizeof(gint64))};
    /* The reports of a sighting share their candidates, so the latest absence holds for all. */
    g_auto(Query) row = sql_query(
        store,
        "SELECT sightings.builder, max(base) OVER (PARTITION BY head), built, "
        "max(built, last_position), green_position FROM sightings "
        "CROSS JOIN reports ON serial = sightings.report CROSS JOIN episodes USING (report, cause) "
        "WHERE incident = ? AND built",
        TEXT(incident));
    for (gpointer last_sound; sql_next(&row);) {
        if (!g_hash_table_lookup_extended(sound, sql_peek(&row, 0), NULL, &last_sound))
            continue;
        bounds.first = MIN(bounds.first, MIN(sql_number(&row, 1) + 1, sql_number(&row, 2)));
        bounds.failed = MIN(bounds.failed, sql_number(&row, 2));
        bounds.failing = MAX(bounds.failing, sql_number(&row, 3));
        gint64 pass =
            sql_number(&row, 4) ? sql_number(&row, 4) : (gint64)GPOINTER_TO_SIZE(last_sound);
        g_array_append_val(bounds.passes, pass);
    }
    return bounds;
}

static void broken_span_free(BrokenSpan *broken)
{
    g_free(broken->incident);
    g_free(broken);
}

static void add_breakages(GPtrArray *spans, Store *store, GHashTable *sound, gint64 since)
{
    /* A commit that only probably closes it proves nothing. */
    g_auto(Query) row = sql_query(
        store,
        "SELECT id, (SELECT position FROM pulls CROSS JOIN changes USING (sha) "
        "WHERE name = culprit AND verdict = ?3), "
        "(SELECT position FROM changes WHERE sha = closed_by AND state IN (?4, ?5)) FROM incidents "
        "WHERE +verdict < ?6 AND (red OR last >= ?1 - ?2 AND max(last, green_since) >= ?1)",
        NUMBER(since), NUMBER(EVIDENCE_REACH), NUMBER(VERDICT_LIKELY), NUMBER(STATE_REVERTED),
        NUMBER(STATE_FIXED), NUMBER(VERDICT_RECURRING));
    while (sql_next(&row)) {
        Bounds bounds = read_bounds(store, sql_peek(&row, 0), sound);
        g_autoptr(GArray) passes = bounds.passes;
        gint64 culprit = sql_number(&row, 1), closing = sql_number(&row, 2);
        Span span = {culprit && culprit <= bounds.failed ? culprit : bounds.first, G_MAXINT64};
        g_array_append_val(passes, closing);
        for (guint i = 0; i < passes->len; i++)
            if (g_array_index(passes, gint64, i) > bounds.failing)
                span.last = MIN(span.last, g_array_index(passes, gint64, i) - 1);
        if (bounds.failing)
            g_ptr_array_add(spans, g_memdup2(&(BrokenSpan){span, .incident = sql_text(&row, 0)},
                                             sizeof(BrokenSpan)));
    }
}

static void add_unread(GPtrArray *spans, Store *store, const BuilderState *builder, gint64 since)
{
    g_autoptr(GArray) unread = g_array_new(FALSE, FALSE, sizeof(Span));
    builds_add_unread_spans(store, builder, since, unread);
    for (guint i = 0; i < unread->len; i++) {
        BrokenSpan broken = {g_array_index(unread, Span, i), .builder = builder->name};
        g_ptr_array_add(spans, g_memdup2(&broken, sizeof broken));
    }
}

GPtrArray *standing_broken_spans(Store *store, const GPtrArray *builders, GHashTable *sound,
                                 gint64 since)
{
    GPtrArray *spans = list_new(broken_span_free);
    add_breakages(spans, store, sound, since);
    EACH (const BuilderState, builder, builders)
        if (g_hash_table_contains(sound, builder->name))
            add_unread(spans, store, builder, since);
    return spans;
}

GPtrArray *standing_awaiting_fix(Store *store)
{
    return sql_texts(
        store,
        "SELECT builder FROM episodes INDEXED BY red_episodes "
        "CROSS JOIN sightings USING (report, cause) CROSS JOIN incidents ON id = incident "
        "WHERE episodes.state = 1 GROUP BY builder HAVING min(closed_by NOT NULL)",
        NO_VALUES);
}

GPtrArray *standing_broken_by(Store *store, const char *pull)
{
    return sql_texts(store,
                     "SELECT DISTINCT builder FROM incidents CROSS JOIN sightings ON incident = id "
                     "WHERE culprit = ?",
                     TEXT(pull));
}

int standing_count_failed(Store *store, const char *incident, const char *builder, gint64 since,
                          gint64 until)
{
    return (int)sql_value(
        store,
        "SELECT total(1 + coalesce(repeats, 0)) FROM sightings CROSS JOIN reports ON serial = sightings.report "
        "LEFT JOIN episodes USING (report, cause) WHERE incident = ?1 AND first >= ?3 - ?5 "
        "AND first < ?4 AND sightings.builder = ?2 AND reports.time >= ?3 AND reports.time < ?4",
        TEXT(incident), TEXT(builder), NUMBER(since), NUMBER(until), NUMBER(WEEK));
}
