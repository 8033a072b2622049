#include "incidents/update.h"

#include "base/progress.h"
#include "incidents/cause_update.h"
#include "incidents/pull_update.h"
#include "judge/filing.h"
#include "judge/judgement.h"
#include "store/failures.h"
#include "store/open.h"
#include "store/revisions.h"

static GPtrArray *file_reports(const char *pull, gboolean is_batch, const GPtrArray *causes)
{
    return is_batch ? filing_of_batch(causes) : filing_of_pull(pull, causes);
}

static gboolean has_old_rules(Store *store)
{
    return !dirty_has_version(store, G_STRINGIFY(JUDGE_VERSION));
}

static gboolean has_work(Store *store)
{
    DirtyKind kind;
    g_autofree char *name = dirty_next(store, &kind);
    return (name || has_old_rules(store)) && !store_has_failed(store);
}

/* Returns how many marks on causes it has worked off. */
static gint64 judge_some(const Context *context, SuspectScorer *scorer)
{
    Store *store = context->store;
    if (has_old_rules(store))
        dirty_start_over(store, G_STRINGIFY(JUDGE_VERSION));
    g_autoptr(Records) records = records_new(context);
    gint64 done = 0;
    while (!store_is_overdue(store) && !records_are_many(records)) {
        DirtyKind kind = DIRTY_REPORT;
        g_autofree char *name = dirty_next(store, &kind);
        if (kind == DIRTY_REVERT)
            pull_update_reverted(records, name);
        else if (kind == DIRTY_PULL)
            pull_update(records, name);
        else if (kind == DIRTY_CAUSE)
            done += cause_update(records, scorer, name);
        else
            break;
    }
    failures_update(store, file_reports);
    if (!has_work(store))
        revisions_end_all(store);
    return done;
}

gboolean incidents_update(const Context *context, GError **error)
{
    Store *store = context->store;
    if (!has_work(store))
        return store_check(store, error);
    if (!store_is_writable(store))
        store_switch_to_copy(store);
    g_autoptr(SuspectScorer) scorer = scorer_new(store);
    gboolean stored = TRUE;
    for (gint64 done = 0, total = 0; stored;) {
        store_begin(store);
        done += judge_some(context, scorer);
        stored = store_commit(store, error);
        if (!stored || !has_work(store))
            break;
        total = total > done ? total : done + dirty_count(store);
        progress_update("judging reports", (guint64)done, (guint64)total);
        store_let_others_write(store);
    }
    progress_end();
    return stored && store_check(store, error);
}

gboolean incidents_begin_reading(const Context *context, GError **error)
{
    while (incidents_update(context, error)) {
        store_begin_reading(context->store);
        if (!has_work(context->store))
            return TRUE;
        if (!store_commit(context->store, error))
            break;
    }
    return FALSE;
}
