#include "job/export.h"

#include "base/outfile.h"
#include "export/past_digests.h"
#include "incidents/update.h"
#include "site/site.h"

static gboolean write_file(const Context *context, const ExportRequest *request, GError **error)
{
    g_autoptr(Outfile) file = outfile_open(request->path, error);
    if (!file)
        return FALSE;
    FILE *out = outfile_stream(file);
    const Window *window = &request->window;
    gboolean written =
        request->digests
            ? past_digests_write(context, window, request->filter, out, error)
            : rows_write(context, request->format, window, request->filter, out, error);
    return written && store_check(context->store, error) && outfile_commit(file, TRUE, error);
}

gboolean export_write(const Context *context, const ExportRequest *request, GError **error)
{
    store_limit_cache(context->store);
    if (request->format == EXPORT_SITE)
        return site_export(context, request->path, &request->window, request->filter, error);
    /* All of an export shows the store at one moment, whatever other runs add meanwhile. */
    if (!incidents_begin_reading(context, error))
        return FALSE;
    gboolean written = write_file(context, request, error);
    return store_commit(context->store, written ? error : NULL) && written;
}

gboolean export_site_if_configured(const Context *context, GError **error)
{
    store_limit_cache(context->store);
    return site_keep(context, context->config->site.path, error);
}
