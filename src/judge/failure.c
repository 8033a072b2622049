#include "judge/failure.h"

#include "base/list.h"

Failure *failure_new(const Pull *pull)
{
    Failure *failure = g_new(Failure, 1);
    *failure = (Failure){.pull = pull, .reports = g_ptr_array_new()};
    return failure;
}

Failure *failure_new_like(const Failure *other)
{
    Failure *failure = failure_new(other->pull);
    failure->verdict = other->verdict;
    failure->reason = g_ref_string_acquire(other->reason);
    failure->history = other->history;
    return failure;
}

void failure_free(Failure *failure)
{
    g_ptr_array_unref(failure->reports);
    g_clear_pointer(&failure->reason, g_ref_string_release);
    g_free(failure);
}

const Report *failure_first_report(const Failure *failure)
{
    return failure->reports->pdata[0];
}

const Cause *failure_cause(const Failure *failure)
{
    return report_main_cause(failure_first_report(failure));
}

Urgency failure_urgency(const Failure *failure)
{
    if (failure->verdict == VERDICT_MACHINE)
        return URGENCY_MACHINE;
    if (failure->verdict == VERDICT_RECURRING)
        return URGENCY_RECURRING;
    gboolean all_green = TRUE;
    EACH (const Report, report, failure->reports)
        all_green = all_green && report->recovery.state == RECOVERY_GREEN;
    if (all_green || failure->pull->resolution != RESOLUTION_UNRESOLVED)
        return URGENCY_HANDLED;
    return failure->verdict == VERDICT_LIKELY ? URGENCY_ATTENTION : URGENCY_UNCLEAR;
}

GPtrArray *failure_builders(const Failure *failure)
{
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Report, report, failure->reports)
        if (g_hash_table_add(seen, report->builder))
            g_ptr_array_add(names, report->builder);
    return names;
}

GPtrArray *failure_other_causes(const Failure *failure)
{
    GPtrArray *others = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(seen, failure_cause(failure)->id);
    EACH (const Report, report, failure->reports)
        EACH (Cause, cause, report->causes)
            if (g_hash_table_add(seen, cause->id))
                g_ptr_array_add(others, cause);
    return others;
}

Health failure_health(const GPtrArray *reports)
{
    Health health = {0};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = reports->len; i-- > 0;) {
        const Report *report = reports->pdata[i];
        if (!g_hash_table_add(seen, report->builder))
            continue;
        health.builders++;
        if (report->recovery.state == RECOVERY_RED) {
            health.red++;
            health.red_seen = MAX(health.red_seen, report->recovery.time);
        } else if (report->recovery.state == RECOVERY_GREEN) {
            health.green++;
            health.green_since = MAX(health.green_since, report->recovery.time);
        }
    }
    return health;
}

gboolean failure_after_revert(const Pull *pull, const Report *report)
{
    return pull->reverted_at && report->time > pull->reverted_at;
}
