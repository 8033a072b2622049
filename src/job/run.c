#include "job/run.h"

#include "alert/alerting.h"
#include "base/error.h"
#include "base/text.h"
#include "buildbot/refresh.h"
#include "deliver/dispatch.h"
#include "edition/due.h"
#include "incidents/update.h"
#include "job/export.h"
#include "job/health.h"
#include "job/ingest.h"
#include "job/self_service.h"
#include "notes/give.h"
#include "store/prune.h"
#include "store/recipients.h"

gboolean run_build_due(const Context *context, GError **error)
{
    GError *first = NULL, *fault = NULL;
    alerting_build_due(context, &first);
    edition_build_due(context, &fault);
    error_keep_first(&first, fault);
    return error_propagate(error, first);
}

gboolean run_send(const Context *context, gboolean at_once, GError **error)
{
    if (!config_check_sender(context->config, FALSE, error) || !edition_keep_list(context, error))
        return FALSE;
    g_autoptr(Dispatch) dispatch = dispatch_new(context);
    /* A waiting alert may no longer be true, and a waiting edition holds up the next. */
    GError *first = NULL, *fault = NULL;
    if (!alerting_build_due(context, &first))
        dispatch_hold_old_alerts(dispatch);
    gboolean store_works = dispatch_due(dispatch, at_once, &fault);
    if (store_works)
        edition_build_due(context, &fault);
    error_keep_first(&first, g_steal_pointer(&fault));
    if (store_works && dispatch_due(dispatch, FALSE, &fault))
        dispatch_finish(dispatch, &fault);
    error_keep_first(&first, fault);
    return error_propagate(error, first);
}

static gboolean send_if_wanted(const Context *context, GError **error)
{
    const Config *config = context->config;
    if (!config_can_send(config) && !config->digest.to) {
        /* Subscribers who would never get a mail are a fault; an archive alone is not. */
        g_autoptr(GPtrArray) recipients = recipients_all(context->store);
        if (recipients->len == 0)
            return store_check(context->store, error);
    }
    return run_send(context, FALSE, error);
}

static gboolean prune(const Context *context, GError **error)
{
    /* What is kept depends on the incidents. */
    if (!incidents_update(context, error))
        return FALSE;
    store_begin(context->store);
    int deleted = prune_store(context->store, context->config, context->now);
    if (deleted)
        g_message("deleted %d report%s past the retention", deleted, text_plural(deleted));
    return store_commit(context->store, error) && incidents_update(context, error);
}

gboolean run_all(const Context *context, GError **error)
{
    /* Mail goes out as soon as its facts are in, so that no later step can delay or prevent it. */
    static const struct {
        gboolean (*run)(const Context *, GError **);
        const char *part; /* for health_record; NULL if the step stores its own faults */
    } steps[] = {
        {ingest_due_sources, NULL},
        {refresh_if_configured, NULL},
        {give_waiting_comments, NULL},
        {self_service_read_mailbox, NULL},
        {send_if_wanted, HEALTH_MAIL},
        {prune, HEALTH_STORE},
        {export_site_if_configured, HEALTH_SITE},
    };
    health_record_run(context);
    if (!store_check(context->store, error))
        return FALSE;
    GError *first = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        GError *fault = NULL;
        steps[i].run(context, &fault);
        if (steps[i].part) {
            health_record(context, steps[i].part, fault);
            store_check(context->store, fault ? NULL : &fault);
        }
        error_keep_first(&first, fault);
    }
    return error_propagate(error, first);
}
