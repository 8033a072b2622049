#include "judge/analysis.h"

#include "base/list.h"
#include "judge/breakage.h"
#include "judge/closing.h"
#include "judge/flake.h"
#include "judge/identity.h"
#include "judge/machine.h"

static int compare_sightings(gconstpointer a, gconstpointer b)
{
    return report_compare(((const Sighting *)a)->reports->pdata[0],
                          ((const Sighting *)b)->reports->pdata[0]);
}

static void index_sighting(Analysis *analysis, Sighting *sighting)
{
    EACH (const Report, report, sighting->reports)
        g_hash_table_insert(analysis->by_cause, (gpointer)report_cause(report, sighting->cause->id),
                            sighting);
}

/* Machine trouble follows workers and not PRs, so each report becomes a sighting of its own. */
static void split_by_report(const Sighting *sighting, GPtrArray *parts)
{
    EACH (const Report, report, sighting->reports)
        g_ptr_array_add(
            parts, sighting_new(sighting->pull, report, report_cause(report, sighting->cause->id)));
}

static void judge_history(Analysis *analysis, const CauseHistory *history)
{
    const Evidence *evidence = analysis->evidence;
    GPtrArray *sightings = sighting_list(evidence, history), *of_machines = list_new(sighting_free);
    g_ptr_array_extend_and_steal(analysis->incidents,
                                 flake_find(evidence, history, sightings, analysis->identities));
    g_autoptr(GPtrArray) of_breakages = g_ptr_array_new();
    EACH (Sighting, sighting, sightings) {
        index_sighting(analysis, sighting);
        sighting->relation =
            sighting->incident ? NULL : g_hash_table_lookup(evidence->relations, sighting->cause);
        if (sighting->cause->kind == KIND_INFRA && !machine_is_pulls_doing(sighting))
            split_by_report(sighting, of_machines);
        else if (!sighting->incident)
            g_ptr_array_add(of_breakages, sighting);
    }
    GPtrArray *breakages = breakage_join(evidence, of_breakages, JOIN_BREAKAGES);
    EACH (Incident, breakage, breakages) {
        breakage_finish(breakage, evidence->as_of);
        closing_guess(evidence, breakage);
    }
    g_ptr_array_extend_and_steal(analysis->incidents, breakages);

    list_sort(of_machines, compare_sightings);
    EACH (Sighting, sighting, of_machines)
        index_sighting(analysis, sighting);
    g_ptr_array_extend_and_steal(analysis->incidents, machine_join(of_machines, evidence->as_of));
    g_ptr_array_extend_and_steal(analysis->sightings, sightings);
    g_ptr_array_extend_and_steal(analysis->sightings, of_machines);
}

static void group_failures(Analysis *analysis)
{
    g_autoptr(GHashTable) failures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (Report, report, analysis->evidence->reports) {
        const Sighting *sighting = analysis_sighting(analysis, report_main_cause(report));
        g_autofree char *key =
            report->pr ? g_strdup_printf("%p %s", (void *)sighting->pull, sighting->cause->id)
                       : g_strdup(sighting->incident->id);
        Failure *failure = g_hash_table_lookup(failures, key);
        if (!failure) {
            failure = failure_new(sighting);
            g_ptr_array_add(analysis->failures, failure);
            g_hash_table_insert(failures, g_steal_pointer(&key), failure);
        }
        g_ptr_array_add(failure->reports, report);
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
