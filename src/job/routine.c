#include "job/routine.h"

#include "base/error.h"
#include "base/text.h"
#include "deliver/dispatch.h"
#include "job/editions.h"
#include "job/fetch.h"
#include "job/publish.h"
#include "job/refresh.h"
#include "job/self_service.h"
#include "store/prune.h"
#include "store/recipients.h"

gboolean routine_check_sender(const Config *config, gboolean rehearsing, GError **error)
{
    const char *file = config->path ? config->path : "there is no config";
    if (!config->digest.from)
        return error_set(error, ERROR_CONFIG,
                         "%s: mail needs a sender; add \"from = ADDRESS\" to [digest]", file);
    if (!rehearsing && !config_can_send(config))
        return error_set(error, ERROR_CONFIG, "%s: no way to send; add url or sendmail to [smtp]",
                         file);
    return TRUE;
}

gboolean routine_send(const Job *job, gboolean at_once, GError **error)
{
    if (!routine_check_sender(job->config, FALSE, error) || !editions_keep_list(job, error))
        return FALSE;
    g_autoptr(Dispatch) dispatch = dispatch_new(job->config, job->store, job->now);
    if (!dispatch_due(dispatch, at_once, error))
        return FALSE;
    GError *first = NULL, *fault = NULL;
    editions_make_due(job, &first);
    if (dispatch_due(dispatch, FALSE, &fault))
        dispatch_finish(dispatch, &fault);
    error_keep_first(&first, fault);
    return error_pass_on(error, first);
}

static gboolean send_if_wanted(const Job *job, GError **error)
{
    const Config *config = job->config;
    if (!config_can_send(config) && !config->digest.to) {
        /* Subscribers who would never get a mail are a fault; an archive alone is not. */
        g_autoptr(GPtrArray) recipients = recipients_all(job->store);
        if (recipients->len == 0)
            return store_check(job->store, error);
    }
    return routine_send(job, FALSE, error);
}

static gboolean prune(const Job *job, GError **error)
{
    store_begin(job->store);
    int deleted = prune_store(job->store, job->config->store.retention, job->now);
    if (deleted)
        g_message("deleted %d report%s past the retention", deleted, text_plural(deleted));
    return store_commit(job->store, error);
}

gboolean routine_run(const Job *job, GError **error)
{
    /* The site comes before the mail that links into it. */
    static gboolean (*const steps[])(const Job *, GError **) = {
        fetch_sources, self_service_read_mailbox, refresh_if_configured,
        prune,         publish_if_configured,     send_if_wanted,
    };
    GError *first = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        GError *fault = NULL;
        steps[i](job, &fault);
        error_keep_first(&first, fault);
    }
    return error_pass_on(error, first);
}
