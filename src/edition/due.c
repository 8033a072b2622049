#include "edition/due.h"

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "edition/period.h"
#include "incidents/update.h"
#include "model/address.h"
#include "store/cursors.h"
#include "store/mails.h"
#include "store/outbox.h"
#include "store/queries.h"
#include "store/recipients.h"
#include "subscribe/subscriptions.h"
#include "view/caveats.h"
#include "view/load.h"

#define HOLD_LIMIT DAY

typedef struct {
    const Recipient *recipient;
    gint64 cutoff;
} Due;

/* What the editions of this run may lack. */
typedef struct {
    gboolean any_failed; /* some source, at its last try */
    gboolean any_silent;
} Gaps;

static int compare_cutoffs(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const Due *)a)->cutoff, ((const Due *)b)->cutoff);
}

static GArray *find_due(const Context *context, const GPtrArray *recipients,
                        gboolean source_missing)
{
    GArray *due = g_array_new(FALSE, FALSE, sizeof(Due));
    gint64 latest_cutoff = 0;
    int held = 0;
    /* A period is complete only once a web archive that `run` skips has been read after its end. */
    gint64 until = cursors_read_until(context->store, context->now);
    EACH (const Recipient, recipient, recipients) {
        if (recipient->suspended ||
            (recipient->waiting && outbox_has_edition(context->store, recipient->id)) ||
            (recipient->is_list && !context->config->digest.to))
            continue;
        Schedule schedule = subscriptions_schedule(context, recipient);
        Due next = {recipient, schedule_cutoff(&schedule, until)};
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

static gboolean make_period(const Context *context, const Due *due, guint count, const Gaps *gaps,
                            GError **error)
{
    Store *store = context->store;
    gint64 cutoff = due->cutoff;
    if (!incidents_begin_reading(context, error))
        return FALSE;
    g_autoptr(GArray) watched = delivered_watched(store, 0);
    Window window = {cutoff, cutoff, FALSE};
    ContentsReach reach = {window, window, G_MAXINT64, window};
    g_autoptr(GPtrArray) recipients = g_ptr_array_new();
    for (guint i = 0; i < count; i++) {
        g_ptr_array_add(recipients, (gpointer)due[i].recipient);
        contents_widen(store, due[i].recipient, &reach);
    }
    DeliveredMarks marks = delivered_marks(store, gaps->any_failed || gaps->any_silent);
    g_autoptr(GArray) serials = queries_in_window(store, &reach.reports);
    g_autoptr(GArray) late = queries_stored_after(store, reach.late_after, &reach.late);
    g_array_append_vals(serials, late->data, late->len);
    g_autoptr(Selection) loaded =
        load_reports(context, &(LoadRequest){reach.reports, serials, TRUE, watched}, NULL);
    if (loaded)
        g_ptr_array_extend_and_steal(loaded->set_aside,
                                     mails_set_aside(store, 0, reach.late.since, cutoff));
    g_autoptr(GPtrArray) caveats = caveats_load(context, &window);
    g_autoptr(Reverts) reverts = reverts_load(store, &reach.reverts);
    if (!store_commit(store, error) || !loaded)
        return FALSE;
    g_info("read %u reports once, for %u edition%s", g_hash_table_size(loaded->reports), count,
           text_plural(count));
    EditionPeriod period = {cutoff, loaded, reverts, marks, caveats};
    return period_make_editions(context, &period, recipients, error);
}

gboolean edition_keep_list(const Context *context, GError **error)
{
    if (!context->config->digest.to)
        return TRUE;
    g_autofree char *address = address_as_typed(context->config->digest.to, NULL);
    Preferences defaults = config_preferences(context->config);
    Schedule schedule = recipient_schedule(&defaults);
    store_begin(context->store);
    recipients_keep_list(context->store, address, &schedule, context->now);
    return store_commit(context->store, error);
}

static Gaps find_gaps(const Context *context)
{
    Gaps gaps = {0};
    EACH (const SourceConfig, source, context->config->sources) {
        if (config_is_command_source(context->config, source))
            continue;
        g_auto(SourceState) state = cursors_get(context->store, source->name, source->account.url);
        gint64 silence = cursors_silence(&state, source->stale_after, context->now);
        gaps.any_failed = gaps.any_failed || state.problem;
        gaps.any_silent = gaps.any_silent || silence || cursors_silence(&state, DAY, context->now);
    }
    return gaps;
}

gboolean edition_build_due(const Context *context, GError **error)
{
    g_autoptr(GPtrArray) recipients = recipients_all(context->store);
    if (!store_check(context->store, error))
        return FALSE;
    Gaps gaps = find_gaps(context);
    g_autoptr(GArray) due = find_due(context, recipients, gaps.any_failed);
    if (!store_check(context->store, error))
        return FALSE;
    for (guint start = 0, end = 0; start < due->len; start = end) {
        const Due *first = &g_array_index(due, Due, start);
        while (end < due->len && g_array_index(due, Due, end).cutoff == first->cutoff)
            end++;
        if (!make_period(context, first, end - start, &gaps, error))
            return FALSE;
    }
    return TRUE;
}
