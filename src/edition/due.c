#include "edition/due.h"

#include "base/list.h"
#include "base/progress.h"
#include "base/text.h"
#include "buildbot/refresh.h"
#include "edition/build.h"
#include "model/address.h"
#include "store/cursors.h"
#include "store/recipients.h"
#include "view/load.h"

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

static GArray *find_due(const Context *context, const GPtrArray *recipients,
                        gboolean source_missing)
{
    GArray *due = g_array_new(FALSE, FALSE, sizeof(Due));
    Preferences defaults = config_preferences(context->config);
    gint64 latest_cutoff = 0;
    int held = 0;
    EACH (const Recipient, recipient, recipients) {
        if (recipient->suspended || recipient->waiting ||
            (recipient->is_list && !context->config->digest.to))
            continue;
        Schedule schedule = recipient_schedule(&recipient->preferences, &defaults);
        Due next = {recipient, schedule_cutoff(&schedule, context->now)};
        latest_cutoff = MAX(latest_cutoff, recipient->last_cutoff);
        if (next.cutoff <= recipient->last_cutoff)
            continue;
        if (source_missing &&
            context->now < schedule_next_cutoff(&schedule, recipient->last_cutoff) + HOLD_LIMIT)
            held++;
        else
            g_array_append_val(due, next);
    }
    if (held)
        g_warning("%d edition%s held back, for up to a day, until every source can be read", held,
                  held == 1 ? " is" : "s are");
    if (latest_cutoff > context->now + WEEK) {
        g_autofree char *time = moment_iso(latest_cutoff);
        g_warning("editions have been made up to %s, and none will be until then; check the clock",
                  time);
    }
    g_array_sort(due, compare_cutoffs);
    return due;
}

/* The query for every report that one of these editions may list or count. */
static ReportQuery query_for(const Due *due, guint count)
{
    ReportQuery query = {.window = {due->cutoff, due->cutoff, FALSE},
                         .with_late = TRUE,
                         .late_since = due->cutoff,
                         .late_after = G_MAXINT64};
    for (guint i = 0; i < count; i++) {
        const Recipient *recipient = due[i].recipient;
        gint64 floor = edition_floor(recipient),
               limit = recipient->last_cutoff - DELIVERED_LATE_LIMIT;
        query.window.since = MIN(query.window.since, MAX(floor, limit));
        query.late_since = MIN(query.late_since, floor);
        if (floor < limit)
            query.late_after = MIN(query.late_after, recipient->seen_report);
    }
    return query;
}

static gboolean make_batch(const Context *context, const EditionPeriod *period, const Due *due,
                           guint count, GError **error)
{
    store_begin(context->store);
    for (guint i = 0; i < count; i++) {
        if (!edition_build(context, period, due[i].recipient, error)) {
            store_rollback(context->store);
            return FALSE;
        }
    }
    return store_commit(context->store, error);
}

static gboolean make_period(const Context *context, const Due *due, guint count,
                            const GPtrArray *warnings, GError **error)
{
    Store *store = context->store;
    store_begin_reading(store);
    g_autoptr(GArray) watched = delivered_watched(store, 0);
    g_autofree char *token_key = store_get(store, "token_key");
    EditionPeriod period = {due->cutoff, NULL, delivered_marks(store), warnings, token_key};
    LoadRequest request = {query_for(due, count), .with_open = TRUE, .watched = watched,
                           .with_later_answers = TRUE};
    g_autoptr(Loaded) loaded = load_reports(context, &request, NULL);
    if (!store_commit(store, error))
        return FALSE;

    period.analysis = loaded->analysis;
    g_info("grouped %u reports once, for %u edition%s", loaded->evidence->reports->len, count,
           text_plural(count));
    gboolean made = TRUE;
    for (guint done = 0; made && done < count; done += EDITIONS_PER_TRANSACTION) {
        progress_update("making editions", done, count);
        made = make_batch(context, &period, due + done, MIN(count - done, EDITIONS_PER_TRANSACTION),
                          error);
    }
    progress_end();
    return made;
}

gboolean edition_keep_list(const Context *context, GError **error)
{
    if (!context->config->digest.to)
        return TRUE;
    g_autofree char *address = address_as_typed(context->config->digest.to, NULL);
    Preferences defaults = config_preferences(context->config);
    Schedule schedule = recipient_schedule(&defaults, &defaults);
    store_begin(context->store);
    recipients_keep_list(context->store, address, &schedule, context->now);
    return store_commit(context->store, error);
}

/* Adds a sentence to `warnings` for each source that is stale or failed at its last try. Returns
 * whether any failed. */
static gboolean list_source_gaps(const Context *context, GPtrArray *warnings)
{
    gboolean any_failed = FALSE;
    EACH (const SourceConfig, source, context->config->sources) {
        if (config_is_command_source(context->config, source))
            continue;
        g_auto(SourceState) state = cursors_get(context->store, source->name, source->account.url);
        gint64 silence = cursors_silence(&state, source->stale_after, context->now);
        g_autofree char *span = moment_describe_span(silence);
        /* The problem itself is for the operator: it may name hosts and logins. */
        if (state.problem)
            g_ptr_array_add(
                warnings, g_strdup_printf("Source %s could not be read, so reports may be missing. "
                                          "They will come in a later digest.",
                                          source->name));
        else if (silence)
            g_ptr_array_add(warnings, g_strdup_printf("Source %s has brought no report for %s.",
                                                      source->name, span));
        any_failed = any_failed || state.problem;
    }
    return any_failed;
}

gboolean edition_build_due(const Context *context, GError **error)
{
    g_autoptr(GPtrArray) warnings = list_new(g_free);
    gboolean source_missing = list_source_gaps(context, warnings);
    refresh_list_gaps(context, warnings);
    g_autoptr(GPtrArray) recipients = recipients_all(context->store);
    if (!store_check(context->store, error))
        return FALSE;
    g_autoptr(GArray) due = find_due(context, recipients, source_missing);
    for (guint start = 0, end = 0; start < due->len; start = end) {
        const Due *first = &g_array_index(due, Due, start);
        while (end < due->len && g_array_index(due, Due, end).cutoff == first->cutoff)
            end++;
        if (!make_period(context, first, end - start, warnings, error))
            return FALSE;
    }
    return TRUE;
}
