#include "view/load.h"

#include "base/list.h"
#include "store/mails.h"
#include "store/reports.h"
#include "view/discussion.h"
#include "view/load_pull.h"
#include "view/suspects.h"

typedef struct {
    const Context *context;
    const LoadRequest *request;
    Evidence *evidence;
    gint64 answers_until;
    GHashTable *included; /* the set of evidence->reports */
    GHashTable *complete; /* the set of the pulls whose reports are all included */
} Loader;

/* Takes `serials`. Returns const Report *, by time. */
static GPtrArray *read_reports(const Loader *loader, GArray *serials);

static GPtrArray *reports_on_pull(const Loader *loader, const char *repository, int number)
{
    ReportQuery query = {loader->evidence->window, number, repository, .id = NULL};
    query.window.since = WINDOW_NO_START;
    return read_reports(loader, evidence_chosen(loader->context->store, &query));
}

static void forget_later_answer(Recovery *recovery, gint64 until)
{
    if (recovery->state == RECOVERY_GREEN && recovery->time > until) {
        g_free(recovery->url);
        *recovery = (Recovery){0};
    }
    recovery->time = MIN(recovery->time, until);
}

static void add_report(const Loader *loader, Report *report)
{
    Evidence *evidence = loader->evidence;
    g_hash_table_insert(evidence->by_serial, GSIZE_TO_POINTER(report->serial), report);
    forget_later_answer(&report->recovery, loader->answers_until);
    load_follow_ups(loader->context, evidence, report);
    if (evidence_pull(evidence, report))
        return;
    const Pull *pull = load_pull(loader->context, evidence, report->repository, report->pr);
    if (pull->related->len)
        g_hash_table_insert(evidence->on_pull, (gpointer)pull,
                            reports_on_pull(loader, pull->repository, pull->number));
}

static GPtrArray *read_reports(const Loader *loader, GArray *serials)
{
    GPtrArray *reports = g_ptr_array_sized_new(serials->len);
    for (guint i = 0; i < serials->len; i++) {
        gint64 serial = g_array_index(serials, gint64, i);
        Report *report = g_hash_table_lookup(loader->evidence->by_serial, GSIZE_TO_POINTER(serial));
        if (!report && (report = reports_get(loader->context->store, serial)))
            add_report(loader, report);
        if (report)
            g_ptr_array_add(reports, report);
    }
    g_array_unref(serials);
    list_sort(reports, report_compare);
    return reports;
}

/* Returns whether any of `reports` is new to the evidence's list. */
static gboolean include(const Loader *loader, const GPtrArray *reports, gboolean in_background)
{
    Evidence *evidence = loader->evidence;
    guint before = evidence->reports->len;
    EACH (Report, report, reports) {
        if (!g_hash_table_add(loader->included, report))
            continue;
        g_ptr_array_add(evidence->reports, report);
        if (in_background)
            g_hash_table_add(evidence->background, report);
    }
    return evidence->reports->len > before;
}

/* A failure is judged by all its reports, even those that the window cuts off. */
static void complete_pulls(const Loader *loader)
{
    const Evidence *evidence = loader->evidence;
    for (guint i = 0; i < evidence->reports->len; i++) {
        const Report *report = evidence->reports->pdata[i];
        if (!report->pr ||
            !g_hash_table_add(loader->complete, (gpointer)evidence_pull(evidence, report)))
            continue;
        g_autoptr(GPtrArray) all = reports_on_pull(loader, report->repository, report->pr);
        include(loader, all, TRUE);
    }
}

static void load_history(const Loader *loader, const char *id, gint64 since, gint64 until)
{
    Evidence *evidence = loader->evidence;
    const CauseHistory *known = g_hash_table_lookup(evidence->histories, id);
    gint64 horizon = loader->request->horizon;
    until = MIN(window_end(&evidence->window), horizon ? MAX(horizon, until) : WINDOW_NO_END);
    if (known && known->since <= since && known->until >= until)
        return;
    since = known ? MIN(since, known->since) : since;
    until = known ? MAX(until, known->until) : until;
    CauseHistory *history = g_new(CauseHistory, 1);
    *history = (CauseHistory){.id = id, .since = since, .until = until};
    history->reports = read_reports(
        loader, evidence_showing(loader->context->store, id, since, until,
                                 loader->request->without_flake_starts ? since : WINDOW_NO_START,
                                 &history->series_start));
    g_hash_table_insert(evidence->histories, (gpointer)id, history);
}

static void load_histories(const Loader *loader)
{
    Evidence *evidence = loader->evidence;
    complete_pulls(loader);
    list_sort(evidence->reports, report_compare);
    EACH (const Report, report, evidence->reports) {
        /* A reland may come long after the first try. */
        gboolean is_reland = evidence_pull(evidence, report)->intent.action == ACTION_RELAND;
        EACH (const Cause, cause, report->causes)
            load_history(loader, cause->id,
                         is_reland ? WINDOW_NO_START : report->time - EVIDENCE_REACH,
                         report->time + 1);
    }
}

static gboolean is_included(const Loader *loader, const Incident *incident)
{
    EACH (const Report, report, incident->reports)
        if (g_hash_table_contains(loader->included, report))
            return TRUE;
    return FALSE;
}

/* An incident can reach beyond the evidence that was loaded for it. Returns whether more was
 * loaded, in which case the evidence must be judged again. */
static gboolean load_beginnings(const Loader *loader, const Analysis *analysis, gboolean with_open)
{
    gboolean grown = FALSE;
    EACH (const Incident, incident, analysis->incidents) {
        if (incident->verdict == VERDICT_RECURRING || !is_included(loader, incident))
            continue;
        const CauseHistory *history =
            g_hash_table_lookup(loader->evidence->histories, incident->lead->cause->id);
        gboolean is_older =
            history->series_start < history->since && incident->first < history->since + WEEK;
        gboolean is_later = history->until < window_end(&loader->evidence->window) &&
                            incident->last > history->until - WEEK;
        if (is_older || is_later) {
            load_history(loader, history->id,
                         history->since - (is_older ? incident->last - history->since : 0),
                         history->until + (is_later ? history->until - incident->first + WEEK : 0));
            grown = TRUE;
        }
        if (with_open && incident_is_breakage(incident) && incident->state == STATE_OPEN)
            grown |= include(loader, incident->reports, TRUE);
    }
    return grown;
}

static int compare_sightings(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const Sighting *)a)->first, ((const Sighting *)b)->first);
}

/* Scoring a PR reads many commits, so it is done only where no stronger evidence has decided.
 * Returns whether the evidence must be judged again. */
static gboolean load_relations(const Loader *loader, const Analysis *analysis)
{
    GHashTable *relations = loader->evidence->relations;
    g_autoptr(GPtrArray) unclear = g_ptr_array_new();
    EACH (const Incident, incident, analysis->incidents)
        if (incident->verdict == VERDICT_UNCLEAR && is_included(loader, incident))
            EACH (Sighting, sighting, incident->sightings)
                if (sighting->pull->number && !g_hash_table_contains(relations, sighting->cause))
                    g_ptr_array_add(unclear, sighting);
    list_sort(unclear, compare_sightings);
    gboolean any_stands_out = FALSE;
    g_autoptr(SuspectScorer) scorer = suspects_scorer_new(loader->context->store);
    EACH (const Sighting, sighting, unclear) {
        Relation *relation =
            suspects_score_pull(scorer, sighting->pull, sighting->cause, sighting->first);
        g_hash_table_insert(relations, (gpointer)sighting->cause, relation);
        any_stands_out = any_stands_out || relation->stands_out;
    }
    return any_stands_out;
}

static void include_requested(const Loader *loader, const LoadRequest *request)
{
    Store *store = loader->context->store;
    Evidence *evidence = loader->evidence;
    g_autoptr(GPtrArray) chosen = read_reports(loader, evidence_chosen(store, &request->query));
    include(loader, chosen, FALSE);
    if (request->with_open) {
        g_autoptr(GPtrArray) recent = read_reports(
            loader, evidence_recent_or_red(store, evidence->as_of - INCIDENT_STALE_AFTER,
                                           window_end(&evidence->window)));
        include(loader, recent, TRUE);
    }
    for (guint i = 0; request->watched && i < request->watched->len; i++) {
        g_autoptr(GPtrArray) reports =
            reports_on_pull(loader, NULL, g_array_index(request->watched, int, i));
        if (reports->len && evidence_pull(evidence, reports->pdata[0])->outcome.resolved_by)
            include(loader, reports, TRUE);
    }
}

static void load_set_aside(Store *store, Evidence *evidence, const ReportQuery *query)
{
    if (!query->pr && !query->id && !query->url && !query->serials)
        g_ptr_array_extend_and_steal(
            evidence->set_aside,
            mails_set_aside(store, 0, query->with_late ? query->late_since : query->window.since,
                            window_end(&query->window)));
}

gint64 load_as_of(const Context *context, const Window *window)
{
    return window->until == WINDOW_NO_END ? evidence_latest_time(context->store)
                                          : MIN(window->until, context->now);
}

Loaded *load_reports(const Context *context, const LoadRequest *request, GError **error)
{
    const Window *window = &request->query.window;
    store_begin_reading(context->store);
    g_autoptr(Loaded) loaded = g_new0(Loaded, 1);
    loaded->evidence = evidence_new(window, load_as_of(context, window));
    g_autoptr(GHashTable) included = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) complete = g_hash_table_new(NULL, NULL);
    Loader loader = {context,          request,
                     loaded->evidence, request->with_later_answers ? WINDOW_NO_END : window->until,
                     included,         complete};
    include_requested(&loader, request);
    load_set_aside(context->store, loaded->evidence, &request->query);
    do {
        g_clear_pointer(&loaded->analysis, analysis_free);
        load_histories(&loader);
        if (store_check(context->store, NULL))
            loaded->analysis = analysis_new(loaded->evidence);

    } while (loaded->analysis && (load_beginnings(&loader, loaded->analysis, request->with_open) ||
                                  load_relations(&loader, loaded->analysis)));
    if (loaded->analysis)
        discussion_load(context, loaded->analysis);
    return store_commit(context->store, error) ? g_steal_pointer(&loaded) : NULL;
}

void load_free(Loaded *loaded)
{
    g_clear_pointer(&loaded->analysis, analysis_free);
    evidence_free(loaded->evidence);
    g_free(loaded);
}
