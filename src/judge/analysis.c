#include "judge/analysis.h"

#include "base/list.h"
#include "judge/identity.h"
#include "judge/judge.h"
#include "judge/resolution.h"

static void group_reports(Analysis *analysis)
{
    g_autoptr(GHashTable) failures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (Report, report, analysis->evidence->reports) {
        g_autofree char *key = g_strdup_printf("%d %s", report->pr, report_main_cause(report)->id);
        Failure *failure = g_hash_table_lookup(failures, key);
        if (!failure) {
            failure = failure_new(evidence_pull(analysis->evidence, report->pr));
            g_ptr_array_add(analysis->failures, failure);
            g_hash_table_insert(failures, g_steal_pointer(&key), failure);
        }
        g_ptr_array_add(failure->reports, report);
    }
}

Analysis *analysis_new(Evidence *evidence, GTimeZone *zone)
{
    Analysis *analysis = g_new(Analysis, 1);
    *analysis = (Analysis){evidence, list_new(failure_free)};
    identity_assign(evidence);
    GHashTableIter at;
    gpointer pull;
    for (g_hash_table_iter_init(&at, evidence->pulls); g_hash_table_iter_next(&at, NULL, &pull);)
        resolution_decide(pull);
    group_reports(analysis);
    g_autoptr(Recurrence) recurrence = recurrence_new(evidence);
    EACH (Failure, failure, analysis->failures)
        judge_failure(failure, recurrence, &evidence->window, zone);
    return analysis;
}

void analysis_free(Analysis *analysis)
{
    g_ptr_array_unref(analysis->failures);
    evidence_free(analysis->evidence);
    g_free(analysis);
}
