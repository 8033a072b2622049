#include "job/fetch.h"

#include "base/error.h"
#include "base/list.h"
#include "base/moment.h"
#include "job/ingest.h"
#include "store/cursors.h"

gboolean fetch_check_fresh(const Context *context, const SourceConfig *source, GError **error)
{
    g_auto(SourceState) state = cursors_get(context->store, source->name, source->account.url);
    gint64 silence = cursors_silence(&state, source->stale_after, context->now);
    g_autofree char *span = moment_describe_span(silence);
    return !silence ||
           error_set(error, ERROR_TEMPORARY,
                     "source %s is stale: it has brought no report for %s; check that it still "
                     "gets the list's mail, or raise stale_after",
                     source->name, span);
}

gboolean fetch_sources(const Context *context, GError **error)
{
    GError *first = NULL;
    EACH (const SourceConfig, source, context->config->sources) {
        GError *fault = NULL;
        if (!config_is_command_source(context->config, source) &&
            ingest_source(context, source, &fault))
            fetch_check_fresh(context, source, &fault);
        error_keep_first(&first, fault);
    }
    return error_propagate(error, first);
}
