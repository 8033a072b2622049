#include "edition/alerts.h"

#include "base/list.h"
#include "edition/alert_match.h"
#include "edition/alert_plan.h"
#include "store/alerts.h"
#include "store/delivered.h"
#include "store/evidence.h"
#include "store/outbox.h"
#include "store/recipients.h"
#include "view/load.h"

/* Some evidence is too common to start a search, such as the login of a PR's author. */
#define SEARCH_EVERY HOUR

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

static gboolean search(const Context *context, const GPtrArray *recipients, GError **error)
{
    Store *store = context->store;
    store_begin_reading(store);
    Window recent = {context->now - ALERT_MAX_AGE, context->now, TRUE};
    /* This loads the last week too, which the follow-ups need. */
    LoadRequest request = {.query.window = recent, .with_open = TRUE, .with_later_answers = TRUE};
    g_autoptr(Loaded) loaded = load_reports(context, &request, NULL);
    g_autoptr(GPtrArray) urgent = loaded ? alert_match_urgent(context, loaded->analysis) : NULL;
    g_autoptr(Reverts) reverts = reverts_load(context, &recent);
    g_autofree char *token_key = store_get(store, "token_key");
    if (!store_commit(store, error) || !loaded)
        return FALSE;

    g_info("searched %u reports for alerts", loaded->evidence->reports->len);
    AlertNews news = {loaded->analysis, urgent, reverts, token_key};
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
    if (!alerts_search_is_due(store, context->now))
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
    if (recipients->len && !search(context, recipients, error))
        return FALSE;
    /* A mail that came during this run is dated after its clock, and counts from the next. */
    gint64 next = evidence_next_time(store, context->now), until = context->now + SEARCH_EVERY;
    alerts_end_search(store, next ? MIN(next, until) : until);
    return store_check(store, error);
}
