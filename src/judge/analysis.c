#include "judge/analysis.h"

#include "base/list.h"
#include "judge/batch.h"
#include "judge/breakage.h"
#include "judge/closing.h"
#include "judge/flake.h"
#include "judge/identity.h"
#include "judge/machine.h"

static void index_sighting(Analysis *analysis, Sighting *sighting)
{
    EACH (const Report, report, sighting->reports)
        g_hash_table_insert(analysis->by_cause, (gpointer)report_cause(report, sighting->cause->id),
                            sighting);
}

/* Machine trouble follows workers and not PRs, so each report becomes a sighting of its own. */
static void split_by_report(const Evidence *evidence, const Sighting *sighting, GPtrArray *parts)
{
    EACH (const Report, report, sighting->reports)
        g_ptr_array_add(parts, sighting_new(evidence_pull(evidence, report), report,
                                            report_cause(report, sighting->cause->id)));
}

static void judge_history(Analysis *analysis, const CauseHistory *history)
{
    const Evidence *evidence = analysis->evidence;
    GPtrArray *sightings = sighting_list(evidence, history), *of_machines = list_new(sighting_free);
    batch_add_sightings(evidence, history, sightings);
    sighting_compare_all(sightings);
    g_ptr_array_extend_and_steal(analysis->incidents,
                                 flake_find(evidence, history, sightings, analysis->identities));
    g_autoptr(GPtrArray) of_breakages = g_ptr_array_new();
    EACH (Sighting, sighting, sightings) {
        index_sighting(analysis, sighting);
        sighting->relation =
            sighting->incident ? NULL : g_hash_table_lookup(evidence->relations, sighting->cause);
        if (sighting->cause->kind == KIND_INFRA && !machine_is_pulls_doing(sighting))
            split_by_report(evidence, sighting, of_machines);
        else if (!sighting->incident)
            g_ptr_array_add(of_breakages, sighting);
    }
    EACH (Sighting, sighting, of_breakages)
        batch_use_ranking(evidence, sighting);
    GPtrArray *breakages = breakage_join(evidence, of_breakages, JOIN_BREAKAGES);
    EACH (Incident, breakage, breakages) {
        breakage_finish(breakage, evidence->as_of);
        closing_guess(evidence, breakage);
    }
    g_ptr_array_extend_and_steal(analysis->incidents, breakages);

    list_sort(of_machines, sighting_compare);
    EACH (Sighting, sighting, of_machines)
        index_sighting(analysis, sighting);
    g_ptr_array_extend_and_steal(analysis->incidents, machine_join(of_machines, evidence->as_of));
    g_ptr_array_extend_and_steal(analysis->sightings, sightings);
    g_ptr_array_extend_and_steal(analysis->sightings, of_machines);
}

/* Adds the report to the failure under `pull` that shows `cause`. */
static Failure *add_to_failure(Analysis *analysis, GHashTable *failures, const Report *report,
                               const Pull *pull, const Cause *cause, gboolean is_further)
{
    const Sighting *sighting = analysis_sighting(analysis, cause);
    g_autofree char *key = g_strdup_printf("%d %p %s", is_further, (void *)pull,
                                           pull->number ? cause->id : sighting->incident->id);
    Failure *failure = g_hash_table_lookup(failures, key);
    if (!failure) {
        failure = failure_new(sighting);
        failure->pull = pull;
        failure->is_further = is_further;
        g_ptr_array_add(analysis->failures, failure);
        g_hash_table_insert(failures, g_steal_pointer(&key), failure);
    }
    g_ptr_array_add(failure->reports, (gpointer)report);
    return failure;
}

/* A batch is filed under its culprit's PR, and otherwise with the builds that have none. */
static void file_batch(Analysis *analysis, GHashTable *failures, const Report *report,
                       const Sighting *sighting, gboolean is_further)
{
    const Pull *pull = sighting->pull->number && sighting->pull == sighting->incident->culprit
                           ? sighting->pull
                           : evidence_pull(analysis->evidence, report);
    add_to_failure(analysis, failures, report, pull, report_cause(report, sighting->cause->id),
                   is_further);
}

static void add_batch(Analysis *analysis, GHashTable *failures, const Report *report)
{
    g_autoptr(GPtrArray) sightings = g_ptr_array_new();
    EACH (const Cause, cause, report->causes)
        g_ptr_array_add(sightings, (gpointer)analysis_sighting(analysis, cause));
    g_autoptr(GPtrArray) faults = failure_separate_faults(sightings);
    EACH (const Sighting, sighting, faults)
        file_batch(analysis, failures, report, sighting, sighting != faults->pdata[0]);
}

static void group_failures(Analysis *analysis)
{
    g_autoptr(GHashTable) failures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (const Report, report, analysis->evidence->reports) {
        if (report_is_batch(report)) {
            add_batch(analysis, failures, report);
            continue;
        }
        Failure *failure =
            add_to_failure(analysis, failures, report, evidence_pull(analysis->evidence, report),
                           report_main_cause(report), FALSE);
        EACH (const Cause, cause, report->causes)
            failure_consider(failure, analysis_sighting(analysis, cause));
    }
}

Analysis *analysis_new(const Evidence *evidence)
{
    Analysis *analysis = g_new(Analysis, 1);
    *analysis = (Analysis){
        .evidence = evidence,
        .incidents = list_new(incident_free),
        .failures = list_new(failure_free),
        .identities = identity_table(evidence),
        .sightings = list_new(sighting_free),
        .by_cause = g_hash_table_new(NULL, NULL),
    };
    GHashTableIter at;
    gpointer history;
    g_hash_table_iter_init(&at, evidence->histories);
    while (g_hash_table_iter_next(&at, NULL, &history))
        judge_history(analysis, history);
    group_failures(analysis);
    return analysis;
}

void analysis_free(Analysis *analysis)
{
    g_ptr_array_unref(analysis->failures);
    g_ptr_array_unref(analysis->incidents);
    g_ptr_array_unref(analysis->sightings);
    g_hash_table_unref(analysis->identities);
    g_hash_table_unref(analysis->by_cause);
    g_free(analysis);
}

const Sighting *analysis_sighting(const Analysis *analysis, const Cause *cause)
{
    return g_hash_table_lookup(analysis->by_cause, cause);
}
