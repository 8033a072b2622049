#include "job/export.h"

#include "base/list.h"
#include "base/outfile.h"
#include "export/mboxrd.h"
#include "export/past_digests.h"
#include "export/rows.h"
#include "incidents/update.h"
#include "site/site.h"
#include "store/mails.h"
#include "store/queries.h"
#include "view/load.h"

const char *const export_format_names[] = {"mbox", "jsonl", "csv", "site", NULL};

static void write_mails(Store *store, const GPtrArray *entries, FILE *out)
{
    EACH (const Entry, entry, entries) {
        g_autoptr(GPtrArray) mails = mails_of_report(store, entry->report->serial);
        EACH (const KeptMail, mail, mails)
            mboxrd_write(&mail->raw, out);
        if (ferror(out))
            return;
    }
}

typedef struct {
    const Context *context;
    const ExportRequest *request;
    FILE *out;
} ExportWriter;

static gboolean write_part(const Selection *part, gpointer data, G_GNUC_UNUSED GError **error)
{
    const ExportWriter *writer = data;
    const ExportRequest *request = writer->request;
    GTimeZone *zone = writer->context->config->digest.timezone;
    g_autoptr(Digest) digest = digest_filter(part, SPAN_WINDOW, request->filter);
    g_autoptr(GPtrArray) entries = entries_of(digest);
    if (request->format == EXPORT_MBOX)
        write_mails(writer->context->store, entries, writer->out);
    else if (request->format == EXPORT_JSONL)
        rows_write_jsonl(entries, zone, writer->out);
    else
        rows_write_csv(entries, zone, writer->out);
    return !ferror(writer->out);
}

static gboolean write_reports(const Context *context, const ExportRequest *request, FILE *out,
                              GError **error)
{
    if (request->format == EXPORT_CSV)
        rows_write_csv_heading(out);
    g_autoptr(GArray) serials =
        queries_for_filter(context->store, &request->window, request->filter);
    /* The file reports its own error. */
    return load_in_parts(context, &request->window, serials, write_part,
                         &(ExportWriter){context, request, out}, error) ||
           ferror(out);
}

static gboolean write_file(const Context *context, const ExportRequest *request, GError **error)
{
    g_autoptr(Outfile) file = outfile_open(request->path, error);
    if (!file)
        return FALSE;
    FILE *out = outfile_stream(file);
    gboolean written = request->digests ? past_digests_write(context, &request->window,
                                                             request->filter, out, error)
                                        : write_reports(context, request, out, error);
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
