#include "incidents/flake_update.h"

#include "base/list.h"
#include "judge/flake_end.h"
#include "store/flake_ends.h"
#include "store/incidents.h"

/* Returns const Commit *: those that link the build or may end a flake of its file, and their
 * reverts. */
static GPtrArray *find_commits(Records *records, const Report *report, const Cause *cause)
{
    GPtrArray *keys = list_new(g_free);
    list_add_string_once(keys, report->build_key);
    const char *files[] = {cause->file, cause->test_file};
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *key = files[i] ? commit_flake_key(files[i], report->time) : NULL;
        list_add_string_once(keys, key);
    }
    if (cause->test_file)
        g_ptr_array_add(keys, commit_removal_key(cause->test_file));
    Dependent dependent = {DIRTY_CAUSE, cause->id, report->time};
    CommitSearch search = {records, &dependent, g_ptr_array_new(), NULL};
    records_add_mentioners(&search, keys, report->time);
    records_finish_search(&search);
    return search.found;
}

void flake_update_votes(Records *records, Evidence *evidence, const char *cause, gint64 time)
{
    Store *store = records->store;
    flake_ends_remove_votes(store, cause, time);
    g_autoptr(GPtrArray) reports = records_reports(records, history_reports_at(store, cause, time));
    EACH (const Report, report, reports) {
        const Cause *shown = report_cause(report, cause);
        if (!shown || !cause_can_be_flake(shown))
            continue;
        g_autoptr(GPtrArray) commits = find_commits(records, report, shown);
        g_autoptr(GArray) votes = flake_end_votes(evidence, report, shown, commits);
        flake_ends_add_votes(store, cause, time, votes);
    }
}

static const FlakeEnd *end_at(const GArray *ends, guint index)
{
    static const FlakeEnd none = {.time = WINDOW_NO_END};
    return index < ends->len ? &g_array_index(ends, FlakeEnd, index) : &none;
}

gint64 flake_first_difference(const GArray *ends, const GArray *others)
{
    for (guint i = 0; i < MAX(ends->len, others->len); i++) {
        const FlakeEnd *a = end_at(ends, i), *b = end_at(others, i);
        if (g_strcmp0(a->sha, b->sha) != 0 || a->time != b->time || a->position != b->position ||
            a->state != b->state)
            return MIN(a->time, b->time);
    }
    return WINDOW_NO_END;
}

gint64 flake_skip_mixed_hits(const GArray *ends, gint64 time, gint64 direction)
{
    for (guint i = 0; i < ends->len; i++) {
        gint64 start = end_at(ends, direction > 0 ? i : ends->len - 1 - i)->time;
        if (time >= start && time <= start + FLAKE_END_LAG)
            time = direction > 0 ? start + FLAKE_END_LAG : start;
    }
    return time;
}

char *flake_id(const char *cause, Span series, gint64 flake_end)
{
    g_autoptr(GString) anchor = g_string_new(NULL);
    g_string_printf(anchor, "flake %" G_GINT64_FORMAT, MAX(series.first, flake_end));
    if (flake_end)
        g_string_append_printf(anchor, " after %" G_GINT64_FORMAT, flake_end);
    return incident_id(cause, anchor->str);
}

static void put_series(Store *store, const char *cause, const GArray *ends, Span series,
                       gboolean are_named)
{
    gint64 after = 0;
    for (guint i = 0; i <= ends->len && after <= series.last; i++) {
        const FlakeEnd *next = end_at(ends, i);
        g_autofree char *id = flake_id(cause, series, after);
        if (next->time == after)
            continue;
        if (are_named)
            incidents_put_flake(store, cause, id, series, after, next);
        else
            incidents_name_flake(store, cause, id, series, after);
        after = next->time;
    }
}

/* A report can join two series or change the start of one, and its deletion can part one. */
void flake_put_all(Store *store, const char *cause, const GArray *ends, Span span)
{
    for (gboolean are_named = FALSE; are_named <= TRUE; are_named++) {
        Span rest = span;
        for (gint64 hit; (hit = incidents_first_hit(store, cause, rest));) {
            Span series = history_series(store, cause, hit);
            put_series(store, cause, ends, series, are_named);
            rest.first = series.last + 1;
        }
    }
}
