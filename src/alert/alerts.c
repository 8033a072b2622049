#include "alert/alerts.h"

#include "alert/match.h"
#include "alert/plan.h"
#include "base/list.h"
#include "incidents/update.h"
#include "store/alerts.h"
#include "store/delivered.h"
#include "store/outbox.h"
#include "store/recipients.h"
#include "store/revisions.h"
#include "view/load.h"

/* The limits on alerts lapse with time, and that changes no revision. */
#define SEARCH_ALL_EVERY HOUR

static gboolean wants_alerts(const Recipient *recipient)
{
    EACH (const Rule, rule, recipient->rules)
        if (rule->alert)
            return !recipient->suspended;
    return FALSE;
}

static gboolean has_changed(const AlertPlan *plan)
{
    EACH (const AlertRecord, record, plan->records)
        if (record->changed)
            return TRUE;
    return FALSE;
}

static gboolean store_plan(const Context *context, const AlertPlan *plan, GError **error)
{
    Store *store = context->store;
    const Recipient *recipient = plan->recipient;
    if (!has_changed(plan))
        return store_check(store, error);
    store_begin(store);
    if (delivered_is_active(store, recipient->id)) {
        EACH (const AlertRecord, record, plan->records)
            if (record->changed)
                alerts_put(store, recipient->id, record);
        EACH (const ComposedMail, mail, plan->mails)
            outbox_add_alert(store, recipient->id, recipient->address, mail->message_id,
                             mail->bytes, mail->follows, context->now);
    }
    return store_commit(store, error);
}

/* Returns the reports (gint64) that alerts and follow-ups can be about. */
static GArray *reports_to_read(Store *store, const GPtrArray *urgent, gint64 after)
{
    GArray *serials = alerts_awaited_reports(store, after);
    EACH (const char, id, urgent) {
        g_autoptr(GArray) own = alerts_reports_of(store, id);
        g_array_append_vals(serials, own->data, own->len);
    }
    return serials;
}

static GPtrArray *failures_of(const Selection *selection, const GPtrArray *incidents)
{
    GPtrArray *failures = g_ptr_array_new();
    EACH (Failure, failure, selection->failures)
        if (list_has_string(incidents, failure_incident(failure)->id))
            g_ptr_array_add(failures, failure);
    return failures;
}

/* Looks at what has a revision above *revision, and moves that on. */
static gboolean search(const Context *context, const GPtrArray *recipients, gint64 *revision,
                       GError **error)
{
    Store *store = context->store;
    if (!incidents_begin_reading(context, error))
        return FALSE;
    gint64 after = *revision;
    *revision = revisions_latest(store);
    g_autoptr(GPtrArray) ids = alerts_urgent_incidents(store, after, context->now, ALERT_MAX_AGE);
    g_autoptr(GArray) serials = reports_to_read(store, ids, after);
    g_autoptr(Selection) selection =
        load_reports(context, &(LoadRequest){WINDOW_ALL, .serials = serials}, NULL);
    g_autoptr(Reverts) reverts =
        reverts_load(store, &(Window){context->now - ALERT_MAX_AGE, WINDOW_NO_END, FALSE});
    g_autofree char *token_key = store_get(store, "token_key");
    if (!store_commit(store, error) || !selection)
        return FALSE;
    g_info("searched %u reports for alerts", serials->len);
    g_autoptr(GPtrArray) urgent = failures_of(selection, ids);
    AlertNews news = {selection, urgent, reverts, token_key};
    EACH (const Recipient, recipient, recipients) {
        g_autoptr(AlertPlan) plan = alert_plan_new(context, &news, recipient, error);
        if (!plan || !store_plan(context, plan, error))
            return FALSE;
    }
    return TRUE;
}

gboolean alerts_build_due(const Context *context, GError **error)
{
    Store *store = context->store;
    if (!incidents_update(context, error))
        return FALSE;
    AlertSearch last = alerts_last_search(store);
    if (context->now < last.time || context->now >= last.time + SEARCH_ALL_EVERY)
        last = (AlertSearch){0, context->now};
    else if (last.revision == revisions_latest(store))
        return store_check(store, error);
    store_begin(store);
    alerts_begin_search(store, context->now);
    if (!store_commit(store, error))
        return FALSE;

    g_autoptr(GPtrArray) all = recipients_all(store);
    g_autoptr(GPtrArray) recipients = g_ptr_array_new();
    EACH (Recipient, recipient, all)
        if (wants_alerts(recipient))
            g_ptr_array_add(recipients, recipient);
    if (!recipients->len)
        last.revision = revisions_latest(store);
    else if (!search(context, recipients, &last.revision, error))
        return FALSE;
    alerts_end_search(store, &last);
    return store_check(store, error);
}
