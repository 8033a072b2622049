#include "job/fetch.h"

#include "base/error.h"
#include "base/list.h"
#include "base/moment.h"
#include "job/ingest.h"
#include "store/cursors.h"

/* For how long a stale source has brought no report; 0 if it is not stale. */
static gint64 silence_of(const Context *context, const SourceConfig *source,
                         const SourceState *state)
{
    gint64 silence = context->now - MAX(state->first_try, state->last_report);
    return source->stale_after && state->first_try && silence >= source->stale_after ? silence : 0;
}

gboolean fetch_check_fresh(const Context *context, const SourceConfig *source, GError **error)
{
    g_auto(SourceState) state = cursors_get(context->store, source->name, source->account.url);
    gint64 silence = silence_of(context, source, &state);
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

gboolean fetch_list_gaps(const Context *context, GPtrArray *warnings)
{
    gboolean any_failed = FALSE;
    EACH (const SourceConfig, source, context->config->sources) {
        if (config_is_command_source(context->config, source))
            continue;
        g_auto(SourceState) state = cursors_get(context->store, source->name, source->account.url);
        gint64 silence = silence_of(context, source, &state);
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
