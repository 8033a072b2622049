#include "alert/alerting.h"

#include "alert/plan.h"
#include "base/list.h"
#include "incidents/update.h"
#include "store/alerts.h"
#include "store/recipients.h"
#include "store/revisions.h"

/* Limits lapse and builders stop with time, and that changes no revision. */
#define SEARCH_ALL_EVERY HOUR

static gboolean wants_alerts(const Recipient *recipient)
{
    EACH (const Rule, rule, recipient->rules)
        if (rule->alert)
            return !recipient->suspended;
    return FALSE;
}

/* Tells the readers of what has changed since `last`, and then advances `last`. */
static gboolean search(const Context *context, AlertSearch *last, gboolean all_open,
                       gboolean is_adoption, GError **error)
{
    Store *store = context->store;
    if (!incidents_begin_reading(context, error))
        return FALSE;
    gint64 after = last->revision;
    last->revision = revisions_latest(store);
    g_autoptr(GPtrArray) all = recipients_all(store);
    g_autoptr(GPtrArray) readers = g_ptr_array_new(), records = list_new(g_ptr_array_unref);
    EACH (Recipient, recipient, all) {
        if (wants_alerts(recipient)) {
            g_ptr_array_add(readers, recipient);
            g_ptr_array_add(records, alerts_of(store, recipient->id));
        }
    }
    g_autoptr(News) news = readers->len ? news_load(context, records, after, all_open) : NULL;
    if (!store_commit(store, error))
        return FALSE;
    for (guint i = 0; news && i < readers->len; i++)
        if (!plan_alerts(context, news, readers->pdata[i], records->pdata[i], is_adoption, error))
            return FALSE;
    return TRUE;
}

gboolean alerting_build_due(const Context *context, GError **error)
{
    Store *store = context->store;
    if (!incidents_update(context, error))
        return FALSE;
    AlertSearch last = alerts_last_search(store);
    gboolean all_open = context->now < last.time || context->now >= last.time + SEARCH_ALL_EVERY;
    if (!all_open && last.revision == revisions_latest(store))
        return store_check(store, error);
    last.time = all_open ? context->now : last.time;
    store_begin(store);
    alerts_begin_search(store, context->now);
    if (!store_commit(store, error) || !search(context, &last, all_open, FALSE, error))
        return FALSE;
    store_begin(store);
    alerts_end_search(store, &last);
    return store_commit(store, error);
}

gboolean alerting_adopt(const Context *context, GError **error)
{
    if (alerts_need_adoption(context->store)) {
        if (!search(context, &(AlertSearch){0}, TRUE, TRUE, error))
            return FALSE;
        alerts_end_adoption(context->store);
    }
    return store_check(context->store, error);
}
