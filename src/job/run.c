#include "job/run.h"

#include "base/error.h"
#include "base/text.h"
#include "buildbot/refresh.h"
#include "deliver/dispatch.h"
#include "edition/due.h"
#include "job/export.h"
#include "job/ingest.h"
#include "job/self_service.h"
#include "store/prune.h"
#include "store/recipients.h"

gboolean run_send(const Context *context, gboolean at_once, GError **error)
{
    if (!config_check_sender(context->config, FALSE, error) || !edition_keep_list(context, error))
        return FALSE;
    g_autoptr(Dispatch) dispatch = dispatch_new(context);
    if (!dispatch_due(dispatch, at_once, error))
        return FALSE;
    GError *first = NULL, *fault = NULL;
    edition_build_due(context, &first);
    if (dispatch_due(dispatch, FALSE, &fault))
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
    store_begin(context->store);
    int deleted = prune_store(context->store, context->config->store.retention, context->now);
    if (deleted)
        g_message("deleted %d report%s past the retention", deleted, text_plural(deleted));
    return store_commit(context->store, error);
}

gboolean run_all(const Context *context, GError **error)
{
    /* The site comes before the mail that links into it. */
    static gboolean (*const steps[])(const Context *, GError **) = {
        ingest_sources, self_service_read_mailbox, refresh_if_configured,
        prune,          export_site_if_configured, send_if_wanted,
    };
    GError *first = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        GError *fault = NULL;
        steps[i](context, &fault);
        error_keep_first(&first, fault);
    }
    return error_propagate(error, first);
}
