#include "group/story.h"

#include "base/list.h"
#include "group/identity.h"
#include "group/judge.h"
#include "group/resolution.h"

static void group_reports(Story *story)
{
    g_autoptr(GHashTable) failures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (Report, report, story->evidence->reports) {
        g_autofree char *key = g_strdup_printf("%d %s", report->pr, report_main_cause(report)->id);
        Failure *failure = g_hash_table_lookup(failures, key);
        if (!failure) {
            failure = failure_new(evidence_pull(story->evidence, report->pr));
            g_ptr_array_add(story->failures, failure);
            g_hash_table_insert(failures, g_steal_pointer(&key), failure);
        }
        g_ptr_array_add(failure->reports, report);
    }
}

Story *story_new(Evidence *evidence, GTimeZone *zone)
{
    Story *story = g_new(Story, 1);
    *story = (Story){evidence, list_new(failure_free)};
    identity_assign(evidence);
    GHashTableIter at;
    gpointer pull;
    for (g_hash_table_iter_init(&at, evidence->pulls); g_hash_table_iter_next(&at, NULL, &pull);)
        resolution_decide(pull);
    group_reports(story);
    g_autoptr(Recurrence) recurrence = recurrence_new(evidence);
    EACH (Failure, failure, story->failures)
        judge_failure(failure, recurrence, &evidence->window, zone);
    return story;
}

void story_free(Story *story)
{
    g_ptr_array_unref(story->failures);
    evidence_free(story->evidence);
    g_free(story);
}
