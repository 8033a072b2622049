#include "incidents/cause_update.h"

#include "base/list.h"
#include "incidents/flake_update.h"
#include "incidents/stored_evidence.h"
#include "judge/judgement.h"
#include "judge/reasoning.h"
#include "judge/sighting.h"
#include "store/flake_ends.h"
#include "store/incidents.h"

#include <stdlib.h>

#define REPORTS_AT_ONCE 1000 /* between the marks of one round; it bounds the memory */

/* A report can change an occasion within EVIDENCE_REACH, that a flake's proof within the next, and
 * that proof's hits a breakage within the third. */
#define FLAKE_REACHES 3

/* Occasions by so many authors prove a flake twice over, so no change reaches past them. */
#define AUTHORS_PAST_DOUBT 6

typedef struct {
    Records *records;
    Store *store;
    const char *id;
    Evidence *evidence;
    Cause cause;   /* only its kind, and whether it is generic */
    GArray *marks; /* DirtyTime: those that are worked off */
    gint64 until;  /* what follows is left to the next round */
    GArray *ends;  /* FlakeEnd, by time */
    Span changed;  /* where verdicts can change */
    Span read;     /* what judging those needs */
    Span sampled;  /* the rest of EVIDENCE_REACH around `changed`, which is read in part */
} CauseUpdate;

/* How far evidence at `time` can act. `direction` is 1 or -1. */
static gint64 reach_from(const CauseUpdate *update, gint64 time, gint64 direction)
{
    if (!cause_can_be_flake(&update->cause))
        return time + direction * (update->cause.kind == KIND_INFRA ? DAY : EVIDENCE_REACH);
    time = flake_skip_mixed_hits(update->ends, time, direction);
    gint64 proven = history_time_of_authors(update->store, update->id, time,
                                            time + direction * FLAKE_REACHES * EVIDENCE_REACH,
                                            AUTHORS_PAST_DOUBT);
    return flake_skip_mixed_hits(update->ends, time + direction * MAX(ABS(proven - time), DAY),
                                 direction);
}

static Span widen(const CauseUpdate *update, Span span)
{
    return (Span){reach_from(update, span.first, -1), reach_from(update, span.last, 1)};
}

static gint64 mark_time(const GArray *marks, guint index)
{
    return g_array_index(marks, DirtyTime, index).time;
}

/* Takes marks as far as each is within reach of the one before. Returns whether some of those had
 * to be left. Touched marks come first, because each round of them may make the same further marks.
 */
static gboolean take_marks(CauseUpdate *update)
{
    Store *store = update->store;
    gint64 first = dirty_first_touched(store, DIRTY_CAUSE, update->id);
    GArray *marks = update->marks =
        dirty_times(store, DIRTY_CAUSE, update->id, first == WINDOW_NO_END ? G_MININT64 : first,
                    REPORTS_AT_ONCE + 1);
    if (!marks->len)
        return FALSE;
    gint64 limit = history_time_of_reports(store, update->id, mark_time(marks, 0), REPORTS_AT_ONCE);
    guint count = 1;
    gboolean is_cut = FALSE;
    for (gint64 reach = 0; count < marks->len; count++) {
        gint64 time = mark_time(marks, count);
        if (time > reach && time > (reach = reach_from(update, mark_time(marks, count - 1), 1)))
            break;
        is_cut = time > limit || count == REPORTS_AT_ONCE;
        if (is_cut)
            break;
    }
    g_array_set_size(marks, count);
    dirty_remove(store, DIRTY_CAUSE, update->id, mark_time(marks, 0), mark_time(marks, count - 1));
    return is_cut;
}

static void choose_spans(CauseUpdate *update, Span changed)
{
    update->changed = changed;
    update->read = widen(update, changed);
    update->read.first = history_first_candidate(update->store, update->id, update->read);
    update->changed.last = MIN(update->changed.last, update->until);
    update->read.last = MIN(update->read.last, update->until);
    update->sampled =
        (Span){update->changed.first - EVIDENCE_REACH, update->changed.last + EVIDENCE_REACH};
}

/* Takes `more`. */
static void append(GArray *serials, GArray *more)
{
    g_array_append_vals(serials, more->data, more->len);
    g_array_unref(more);
}

/* A reland may come any time after its first try. The PRs that it may be of have read its keys. */
static void add_first_tries(const CauseUpdate *update, const Report *report, const Pull *pull,
                            GArray *serials)
{
    dirty_depend_on_span(update->store, &(Dependent){DIRTY_CAUSE, update->id, report->time},
                         KEY_NOTABLE, update->id, 0, report->time);
    g_autoptr(GPtrArray) keys =
        commit_mentioned_keys(&(Commit){.pr = pull->number, .intent = pull->intent});
    EACH (const char, key, keys) {
        g_autoptr(GPtrArray) names = dirty_pulls_reading(update->store, key);
        EACH (const char, name, names)
            append(serials, history_of_pull(update->store, update->id, name));
    }
}

/* Returns const Report *, by time. */
static GPtrArray *read_history(const CauseUpdate *update)
{
    GArray *serials = history_reports(update->store, update->id, update->read);
    g_autoptr(GPtrArray) near = records_reports(update->records, g_array_copy(serials));
    EACH (const Report, report, near) {
        evidence_note_report(update->evidence, report);
        const Cause *cause = report_cause(report, update->id);
        const Pull *pull =
            cause ? sighting_pull_of(update->evidence, report, cause) : update->evidence->no_pull;
        if (pull->intent.action == ACTION_RELAND)
            add_first_tries(update, report, pull, serials);
    }
    if (cause_can_be_flake(&update->cause))
        append(serials, history_sample(update->store, update->id, update->sampled, update->read));
    GPtrArray *reports = records_reports(update->records, serials);
    /* A stored sighting may be of a cause that new rules have taken from its report. */
    for (guint i = reports->len; i-- > 0;)
        if (!report_cause(reports->pdata[i], update->id))
            g_ptr_array_remove_index(reports, i);
    return reports;
}

static gboolean has_report_in(const GPtrArray *reports, Span span)
{
    EACH (const Report, report, reports)
        if (report->time >= span.first && report->time <= span.last)
            return TRUE;
    return FALSE;
}

static int compare_times(const void *time, const void *mark)
{
    return COMPARE(*(const gint64 *)time, ((const DirtyTime *)mark)->time);
}

static gboolean is_touched(const CauseUpdate *update, const Report *report)
{
    const DirtyTime *mark = bsearch(&report->time, update->marks->data, update->marks->len,
                                    sizeof(DirtyTime), compare_times);
    return mark && mark->touched;
}

/* Only a touched mark leads to further ones, so that the work ends. */
static gboolean has_touched_mark(const CauseUpdate *update)
{
    for (guint i = 0; i < update->marks->len; i++)
        if (g_array_index(update->marks, DirtyTime, i).touched)
            return TRUE;
    return FALSE;
}

/* A deleted report took its sighting with it, so what that meant to others is not known. */
static gboolean has_deleted_report(const CauseUpdate *update)
{
    for (guint i = 0; i < update->marks->len; i++)
        if (!history_has_report_at(update->store, update->id, mark_time(update->marks, i)))
            return TRUE;
    return FALSE;
}

static gboolean is_notable(const Sighting *sighting)
{
    const Pull *pull = sighting->pull;
    EACH (const Report, report, sighting->reports)
        if (report->notes->len)
            return TRUE;
    return sighting->verdict != VERDICT_RECURRING || sighting->builders >= SIGHTING_WIDE ||
           pull->outcome.relands->len || pull->intent.action == ACTION_RELAND;
}

/* Returns whether anything about it or its reports has changed. */
static gboolean put_sighting(const CauseUpdate *update, const Judgement *judgement,
                             Sighting *sighting, const char *incident)
{
    reasoning_add_findings(update->evidence, judgement->sightings, sighting);
    gboolean has_changed =
        incidents_put_sighting(update->store, sighting, incident, is_notable(sighting));
    /* It may have left an incident that lies outside of what is judged now. */
    if (has_changed && !has_report_in(sighting->reports, update->changed) &&
        has_touched_mark(update))
        dirty_add(update->store, &(Dependent){DIRTY_CAUSE, update->id, sighting->first}, FALSE);
    EACH (const Report, report, sighting->reports)
        has_changed |= is_touched(update, report);
    return has_changed;
}

static void put_hits(const CauseUpdate *update, const Judgement *judgement)
{
    Span series = {0};
    EACH (Sighting, sighting, judgement->sightings) {
        if (sighting->verdict != VERDICT_RECURRING ||
            !has_report_in(sighting->reports, update->changed))
            continue;
        if (!series.last || sighting->first > series.last)
            series = history_series(update->store, update->id, sighting->first);
        g_autofree char *id = flake_id(update->id, series, sighting->flake_end);
        if (put_sighting(update, judgement, sighting, id))
            incidents_refile(update->store, sighting->reports);
    }
}

static void put_judgement(const CauseUpdate *update, const Judgement *judgement)
{
    Store *store = update->store;
    incidents_remove_lost_sightings(store, update->id, update->changed);
    put_hits(update, judgement);
    g_autoptr(GPtrArray) written = g_ptr_array_new();
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    EACH (Incident, incident, judgement->incidents) {
        if (!has_report_in(incident->reports, update->changed))
            continue;
        g_ptr_array_add(written, incident);
        EACH (Sighting, sighting, incident->sightings)
            if (put_sighting(update, judgement, sighting, incident->id))
                g_hash_table_add(changed, incident);
    }
    EACH (Incident, incident, written)
        incidents_put(store, incident, g_hash_table_contains(changed, incident));
    flake_put_all(store, update->id, update->ends, update->sampled);
    incidents_remove_empty(store, update->id, update->sampled);
}

static void include(Span *span, Span other)
{
    *span = (Span){MIN(span->first, other.first), MAX(span->last, other.last)};
}

/* `incident` is the sighting's new one, or NULL for a flake. */
static void include_move(const CauseUpdate *update, const Sighting *sighting,
                         const Incident *incident, Span *span)
{
    Span former = *span;
    const Report *head = sighting->reports->pdata[0];
    g_autofree char *id = history_incident_of(update->store, update->id, head->serial, &former);
    if (g_strcmp0(id, incident ? incident->id : NULL) == 0)
        return;
    include(span, former);
    if (incident)
        include(span, (Span){incident->first, incident->last});
}

/* Widens `changed` to the incidents that sightings would join or leave. Those were judged on part
 * of their evidence if they reach beyond it. Returns whether any does. */
static gboolean widen_to_moves(CauseUpdate *update, const Judgement *judgement)
{
    Span before = update->changed, span = before;
    EACH (const Sighting, sighting, judgement->sightings)
        if (sighting->verdict == VERDICT_RECURRING && has_report_in(sighting->reports, before))
            include_move(update, sighting, NULL, &span);
    EACH (const Incident, incident, judgement->incidents)
        if (has_report_in(incident->reports, before))
            EACH (const Sighting, sighting, incident->sightings)
                include_move(update, sighting, incident, &span);
    if (span.first == before.first && MIN(span.last, update->until) == before.last)
        return FALSE;
    choose_spans(update, span);
    return TRUE;
}

/* Returns FALSE if it has only widened the spans. */
static gboolean judge(CauseUpdate *update)
{
    Store *store = update->store;
    g_autoptr(GPtrArray) reports = read_history(update);
    g_auto(Judgement) judgement = judgement_of(update->evidence, update->id, reports, update->ends);
    if (widen_to_moves(update, &judgement))
        return FALSE;
    gboolean can_spread = cause_can_be_flake(&update->cause) && has_touched_mark(update);
    g_autofree char *before =
        can_spread ? history_describe_sample(store, update->id, update->sampled) : NULL;
    put_judgement(update, &judgement);
    g_autofree char *after =
        can_spread ? history_describe_sample(store, update->id, update->sampled) : NULL;
    if (can_spread && (!g_str_equal(before, after) || has_deleted_report(update))) {
        history_mark_notable(store, update->id, update->sampled, update->changed);
        dirty_add_readers(store, KEY_NOTABLE, update->id, update->changed.last + 1);
    }
    return TRUE;
}

/* Returns the time of the first end that has changed, or WINDOW_NO_END. */
static gint64 update_ends(CauseUpdate *update)
{
    for (guint i = 0; i < update->marks->len; i++)
        if (g_array_index(update->marks, DirtyTime, i).touched)
            flake_update_votes(update->records, update->evidence, update->id,
                               mark_time(update->marks, i));
    g_autoptr(GArray) before = update->ends;
    update->ends = flake_ends_get(update->store, update->id);
    return flake_first_difference(before, update->ends);
}

static void judge_marked(CauseUpdate *update)
{
    Store *store = update->store;
    gint64 moved = update_ends(update);
    Span marked = {mark_time(update->marks, 0), mark_time(update->marks, update->marks->len - 1)};
    choose_spans(update, history_whole_incidents(store, update->id, widen(update, marked)));
    while (!judge(update))
        ;
    if (moved != WINDOW_NO_END)
        history_mark_since(store, update->id, moved - 2 * EVIDENCE_REACH, update->changed);
}

int cause_update(Records *records, SuspectScorer *scorer, const char *id)
{
    Store *store = records->store;
    g_autoptr(Evidence) evidence = evidence_new(records, scorer, id);
    CauseUpdate update = {records, store, id, evidence, .cause = history_cause(store, id)};
    update.ends = flake_ends_get(store, id);
    /* The next round reaches back from its first mark, and judges all that follows that. */
    update.until =
        take_marks(&update) ? dirty_first_touched(store, DIRTY_CAUSE, id) - 1 : WINDOW_NO_END;
    g_autoptr(GArray) marks = update.marks;
    if (marks->len)
        judge_marked(&update);
    g_array_unref(update.ends);
    return (int)marks->len;
}
