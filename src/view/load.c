#include "view/load.h"

#include "base/list.h"
#include "judge/breakage.h"
#include "judge/closing.h"
#include "store/builds.h"
#include "store/mails.h"
#include "store/reports.h"
#include "view/discussion.h"
#include "view/load_pull.h"
#include "view/load_range.h"
#include "view/suspects.h"

/* How far back the first try of a reland is looked for, if its revert was not seen. */
#define RELAND_REACH (180 * DAY)

typedef struct {
    const Context *context;
    const LoadRequest *request;
    Evidence *evidence;
    gint64 answers_until;
    GHashTable *included;     /* the set of evidence->reports */
    GHashTable *complete;     /* the set of the pulls whose reports are all included */
    GHashTable *with_batches; /* the set of the numbers of the PRs whose batches are included */
    SuspectScorer *scorer;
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

/* Returns whether the PR's reports were not loaded before, and it has any that matter. */
static gboolean load_on_pull(const Loader *loader, const Pull *pull)
{
    GHashTable *on_pull = loader->evidence->on_pull;
    if (!pull->number || !pull->related->len || g_hash_table_contains(on_pull, pull))
        return FALSE;
    GPtrArray *reports = list_in_table(on_pull, pull);
    g_ptr_array_extend_and_steal(reports, reports_on_pull(loader, pull->repository, pull->number));
    return reports->len > 0;
}

static void add_report(const Loader *loader, Report *report)
{
    Evidence *evidence = loader->evidence;
    g_hash_table_insert(evidence->by_serial, GSIZE_TO_POINTER(report->serial), report);
    forget_later_answer(&report->recovery, loader->answers_until);
    load_follow_ups(loader->context, evidence, report);
    load_range(loader->context, evidence, report);
    const Pull *pull = evidence_pull(evidence, report);
    load_on_pull(
        loader, pull ? pull : load_pull(loader->context, evidence, report->repository, report->pr));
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

/* Which of these are filed under the PR is known only once they have been judged. */
static gboolean include_batches(const Loader *loader, int pr)
{
    if (!pr || !g_hash_table_add(loader->with_batches, GINT_TO_POINTER(pr)))
        return FALSE;
    g_autoptr(GPtrArray) batches =
        read_reports(loader, evidence_batches_with(loader->context->store, pr,
                                                   window_end(&loader->evidence->window)));
    return include(loader, batches, TRUE);
}

/* Includes the rest of each PR that a chosen report is filed under. */
static gboolean complete_filed(const Loader *loader, const Analysis *analysis)
{
    gboolean grown = FALSE;
    EACH (const Failure, failure, analysis->failures) {
        const Pull *pull = failure->pull;
        gboolean is_chosen = FALSE;
        EACH (const Report, report, failure->reports)
            is_chosen |= !g_hash_table_contains(loader->evidence->background, report);
        if (!is_chosen || !pull->number || !pull->commit || !pull->commit->position)
            continue;
        grown |= include_batches(loader, pull->number);
        if (g_hash_table_add(loader->complete, (gpointer)pull)) {
            g_autoptr(GPtrArray) all = reports_on_pull(loader, NULL, pull->number);
            grown |= include(loader, all, TRUE);
        }
    }
    return grown;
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

/* A reland may come long after the first try, which lies before the last revert. */
static gint64 history_start(const Report *report, const Pull *pull)
{
    if (pull->intent.action != ACTION_RELAND)
        return report->time - EVIDENCE_REACH;
    gint64 start = report->time - RELAND_REACH;
    EACH (const Commit, commit, pull->related)
        if (commit->intent.action == ACTION_REVERT && commit->time < report->time &&
            !g_ptr_array_find(pull->outcome.reverts, commit, NULL))
            start = commit->time - EVIDENCE_REACH;
    return start;
}

static void load_histories(const Loader *loader)
{
    Evidence *evidence = loader->evidence;
    complete_pulls(loader);
    list_sort(evidence->reports, report_compare);
    EACH (const Report, report, evidence->reports)
        EACH (const Cause, cause, report->causes)
            load_history(loader, cause->id, history_start(report, evidence_pull(evidence, report)),
                         report->time + 1);
}

static gboolean is_included(const Loader *loader, const Incident *incident)
{
    EACH (const Report, report, incident->reports)
        if (g_hash_table_contains(loader->included, report))
            return TRUE;
    return FALSE;
}

/* Returns the set of the breakages that are worth scoring commits for: the included ones, and the
 * earlier ones of the same causes, since their culprits decide which later reports join them. */
static GHashTable *breakages_to_score(const Loader *loader, const Analysis *analysis)
{
    GHashTable *chosen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) latest = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (Incident, incident, analysis->incidents) {
        if (!incident_is_breakage(incident) || !is_included(loader, incident))
            continue;
        g_hash_table_add(chosen, incident);
        const Cause *cause = incident->lead->cause;
        const Incident *known = g_hash_table_lookup(latest, cause->id);
        if (!cause_is_vague(cause) && (!known || known->last < incident->last))
            g_hash_table_insert(latest, cause->id, incident);
    }
    EACH (Incident, incident, analysis->incidents) {
        const Incident *later = g_hash_table_lookup(latest, incident->lead->cause->id);
        if (later && incident_is_breakage(incident) && incident->first <= later->last)
            g_hash_table_add(chosen, incident);
    }
    return chosen;
}

/* Later reports can join an incident, and can show that a breakage was the first hit of a flake,
 * unless it already stands out from earlier hits. */
static gint64 evidence_end(const Incident *incident)
{
    if (incident->verdict == VERDICT_MACHINE)
        return incident->last + DAY + 1;
    gboolean stands_out = incident->lead->seen_before && breakage_is_certain(incident);
    return incident->last + (stands_out ? WEEK : EVIDENCE_REACH) + 1;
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
        gint64 needed = MIN(evidence_end(incident), window_end(&loader->evidence->window));
        if (is_older || history->until < needed) {
            load_history(loader, history->id,
                         history->since - (is_older ? incident->last - history->since : 0),
                         history->until < needed ? needed + (incident->last - incident->first)
                                                 : history->until);
            grown = TRUE;
        }
        if (with_open && incident_is_breakage(incident) && incident->state == STATE_OPEN)
            grown |= include(loader, incident->reports, TRUE);
    }
    return grown;
}

/* Returns whether the evidence must be judged again. */
static gboolean load_suspects(const Loader *loader, const Analysis *analysis)
{
    g_autoptr(GPtrArray) batches = g_ptr_array_new();
    EACH (Sighting, sighting, analysis->sightings)
        if (sighting->candidates)
            g_ptr_array_add(batches, sighting);
    list_sort(batches, sighting_compare);
    g_autoptr(GHashTable) to_score = breakages_to_score(loader, analysis);
    gboolean grown = FALSE;
    EACH (const Sighting, sighting, batches) {
        grown |= load_range_suspects(loader->context, loader->evidence, loader->scorer, sighting,
                                     g_hash_table_contains(to_score, sighting->incident));
        grown |= load_on_pull(loader, sighting->pull);
    }
    return grown;
}

/* Scoring a PR reads many commits, so it is done only where no stronger evidence has decided.
 * Returns whether the evidence must be judged again. */
static gboolean load_relations(const Loader *loader, const Analysis *analysis)
{
    GHashTable *relations = loader->evidence->relations;
    g_autoptr(GPtrArray) unclear = g_ptr_array_new();
    g_autoptr(GHashTable) to_score = breakages_to_score(loader, analysis);
    EACH (const Incident, incident, analysis->incidents)
        if (incident->verdict == VERDICT_UNCLEAR && g_hash_table_contains(to_score, incident))
            EACH (Sighting, sighting, incident->sightings)
                if (pull_is_change(sighting->pull) &&
                    !g_hash_table_contains(relations, sighting->cause))
                    g_ptr_array_add(unclear, sighting);
    list_sort(unclear, sighting_compare);
    gboolean any_stands_out = FALSE;
    EACH (const Sighting, sighting, unclear) {
        Relation *relation =
            suspects_score_pull(loader->scorer, sighting->pull, sighting->cause, sighting->first);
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
    if (!request->query.repository)
        include_batches(loader, request->query.pr);
    if (request->with_open) {
        g_autoptr(GPtrArray) recent = read_reports(
            loader, evidence_recent_or_red(store, evidence->as_of - INCIDENT_STALE_AFTER,
                                           window_end(&evidence->window)));
        include(loader, recent, TRUE);
    }
    for (guint i = 0; request->watched && i < request->watched->len; i++) {
        int pr = g_array_index(request->watched, int, i);
        const Pull *pull = evidence_pull(evidence, &(Report){.pr = pr});
        if (!(pull ? pull : load_pull(loader->context, evidence, NULL, pr))->outcome.resolved_by)
            continue;
        g_autoptr(GPtrArray) reports = reports_on_pull(loader, NULL, pr);
        include(loader, reports, TRUE);
        include_batches(loader, pr);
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

/* Gives each batch the PR that it is filed under. A query for a PR chooses those of that PR. */
static void file_batches(const Loader *loader, const Analysis *analysis)
{
    const ReportQuery *query = &loader->request->query;
    EACH (const Failure, failure, analysis->failures) {
        EACH (Report, report, failure->reports) {
            if (!report_is_batch(report))
                continue;
            if (!failure->is_further)
                report->pr = failure->pull->number;
            if (query->pr && failure->pull->number == query->pr && !query->repository &&
                report->time >= query->window.since)
                g_hash_table_remove(loader->evidence->background, report);
        }
    }
}

/* A pass right after a plausible fix says nothing about a flake. */
static void discount_pass(const Loader *loader, const Sighting *sighting, Report *report)
{
    if (!report->recovery.next_passed)
        return;
    const GPtrArray *built = report->range.commits;
    gint64 since = built->len               ? ((BranchCommit *)built->pdata[built->len - 1])->time
                   : sighting->pull->commit ? sighting->pull->commit->time
                                            : report->time - HOUR;
    g_autoptr(GPtrArray) commits =
        load_commits_between(loader->context, loader->evidence, since, report->recovery.time);
    EACH (const Commit, commit, commits)
        if (!commit_is_in_build(commit, report->range.position) &&
            closing_may_be_fix(commit, sighting))
            report->recovery.next_passed = FALSE;
}

static void discount_passes(const Loader *loader, const Analysis *analysis)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    EACH (const Failure, failure, analysis->failures) {
        const Sighting *shown[] = {failure->sighting, failure_incident(failure)->lead};
        for (gsize i = 0; i < G_N_ELEMENTS(shown); i++)
            if (g_hash_table_add(done, (gpointer)shown[i]))
                EACH (Report, report, shown[i]->reports)
                    discount_pass(loader, shown[i], report);
    }
}

/* A past window knows nothing of a builder's later builds. */
static void load_builders(const Loader *loader)
{
    if (!loader->context->config->buildbot.watch)
        return;
    GPtrArray *states = builds_states(loader->context->store);
    EACH (BuilderState, state, states)
        if (state->ended > loader->answers_until)
            state->ended = 0;
    g_ptr_array_extend_and_steal(loader->evidence->builders, states);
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
    g_autoptr(GHashTable) with_batches = g_hash_table_new(NULL, NULL);
    g_autoptr(SuspectScorer) scorer = suspects_scorer_new(context->store);
    Loader loader = {context,          request,
                     loaded->evidence, request->with_later_answers ? WINDOW_NO_END : window->until,
                     included,         complete,
                     with_batches,     scorer};
    include_requested(&loader, request);
    load_set_aside(context->store, loaded->evidence, &request->query);
    load_builders(&loader);
    do {
        g_clear_pointer(&loaded->analysis, analysis_free);
        load_histories(&loader);
        if (store_check(context->store, NULL))
            loaded->analysis = analysis_new(loaded->evidence);
    } while (loaded->analysis && (load_beginnings(&loader, loaded->analysis, request->with_open) ||
                                  load_suspects(&loader, loaded->analysis) ||
                                  complete_filed(&loader, loaded->analysis) ||
                                  load_relations(&loader, loaded->analysis)));
    if (loaded->analysis) {
        file_batches(&loader, loaded->analysis);
        discount_passes(&loader, loaded->analysis);
        discussion_load(context, loaded->analysis);
    }
    return store_commit(context->store, error) ? g_steal_pointer(&loaded) : NULL;
}

void load_free(Loaded *loaded)
{
    g_clear_pointer(&loaded->analysis, analysis_free);
    evidence_free(loaded->evidence);
    g_free(loaded);
}
