#include "job/editions.h"

#include "base/list.h"
#include "base/progress.h"
#include "base/text.h"
#include "job/edition.h"
#include "job/fetch.h"
#include "job/refresh.h"
#include "model/address.h"
#include "store/dossier.h"
#include "store/recipients.h"

#define HOLD_LIMIT DAY
#define EDITIONS_PER_TRANSACTION 200

typedef struct {
    const Recipient *recipient;
    gint64 cutoff;
} Due;

static int compare_cutoffs(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const Due *)a)->cutoff, ((const Due *)b)->cutoff);
}

static GArray *find_due(const Job *job, const GPtrArray *recipients, gboolean source_missing)
{
    GArray *due = g_array_new(FALSE, FALSE, sizeof(Due));
    Preferences defaults = config_preferences(job->config);
    gint64 latest_cutoff = 0;
    int held = 0;
    EACH (const Recipient, recipient, recipients) {
        if (recipient->suspended || recipient->waiting ||
            (recipient->is_list && !job->config->digest.to))
            continue;
        Schedule schedule = recipient_schedule(&recipient->preferences, &defaults);
        Due next = {recipient, schedule_cutoff(&schedule, job->now)};
        latest_cutoff = MAX(latest_cutoff, recipient->last_cutoff);
        if (next.cutoff <= recipient->last_cutoff)
            continue;
        if (source_missing &&
            job->now < schedule_next_cutoff(&schedule, recipient->last_cutoff) + HOLD_LIMIT)
            held++;
        else
            g_array_append_val(due, next);
    }
    if (held)
        g_warning("%d edition%s held back, for up to a day, until every source can be read", held,
                  held == 1 ? " is" : "s are");
    if (latest_cutoff > job->now + WEEK) {
        g_autofree char *time = moment_iso(latest_cutoff);
        g_warning("editions have been made up to %s, and none will be until then; check the clock",
                  time);
    }
    g_array_sort(due, compare_cutoffs);
    return due;
}

/* The reports that any of these recipients may be owed, or be told the number of. */
static DossierQuery query_for(const Due *due, guint count)
{
    DossierQuery query = {.window = {due->cutoff, due->cutoff, FALSE},
                          .with_late = TRUE,
                          .late_since = due->cutoff,
                          .late_after = G_MAXINT64};
    for (guint i = 0; i < count; i++) {
        const Recipient *recipient = due[i].recipient;
        gint64 floor = edition_floor(recipient), limit = recipient->last_cutoff - LEDGER_LATE_LIMIT;
        query.window.since = MIN(query.window.since, MAX(floor, limit));
        query.late_since = MIN(query.late_since, floor);
        if (floor < limit)
            query.late_after = MIN(query.late_after, recipient->seen_report);
    }
    return query;
}

static gboolean make_batch(const Job *job, const Period *period, const Due *due, guint count,
                           GError **error)
{
    store_begin(job->store);
    for (guint i = 0; i < count; i++) {
        if (!edition_make(job, period, due[i].recipient, error)) {
            store_rollback(job->store);
            return FALSE;
        }
    }
    return store_commit(job->store, error);
}

static gboolean make_period(const Job *job, const Due *due, guint count, const GPtrArray *warnings,
                            GError **error)
{
    Store *store = job->store;
    store_begin_reading(store);
    g_autoptr(GArray) watched = ledger_watched(store, 0);
    g_autofree char *token_key = store_get(store, "token_key");
    Period period = {due->cutoff, NULL, ledger_marks(store), warnings, token_key};
    DossierQuery query = query_for(due, count);
    query.watched = watched;
    g_autoptr(Evidence) evidence = dossier_load(store, &query, NULL);
    if (!store_commit(store, error))
        return FALSE;

    g_autoptr(Story) story = story_new(g_steal_pointer(&evidence), job->config->digest.timezone);
    period.story = story;
    g_info("grouped %u reports once, for %u edition%s", story->evidence->reports->len, count,
           text_plural(count));
    gboolean made = TRUE;
    for (guint done = 0; made && done < count; done += EDITIONS_PER_TRANSACTION) {
        progress_update("making editions", done, count);
        made = make_batch(job, &period, due + done, MIN(count - done, EDITIONS_PER_TRANSACTION),
                          error);
    }
    progress_end();
    return made;
}

gboolean editions_keep_list(const Job *job, GError **error)
{
    if (!job->config->digest.to)
        return TRUE;
    g_autofree char *address = address_as_typed(job->config->digest.to, NULL);
    Preferences defaults = config_preferences(job->config);
    Schedule schedule = recipient_schedule(&defaults, &defaults);
    store_begin(job->store);
    recipients_keep_list(job->store, address, &schedule, job->now);
    return store_commit(job->store, error);
}

gboolean editions_make_due(const Job *job, GError **error)
{
    g_autoptr(GPtrArray) warnings = list_new(g_free);
    gboolean source_missing = fetch_list_gaps(job, warnings);
    refresh_list_gaps(job, warnings);
    g_autoptr(GPtrArray) recipients = recipients_all(job->store);
    if (!store_check(job->store, error))
        return FALSE;
    g_autoptr(GArray) due = find_due(job, recipients, source_missing);
    for (guint start = 0, end = 0; start < due->len; start = end) {
        const Due *first = &g_array_index(due, Due, start);
        while (end < due->len && g_array_index(due, Due, end).cutoff == first->cutoff)
            end++;
        if (!make_period(job, first, end - start, warnings, error))
            return FALSE;
    }
    return TRUE;
}
