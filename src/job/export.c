#include "job/export.h"

#include "base/list.h"
#include "base/outfile.h"
#include "export/mboxrd.h"
#include "export/past_digests.h"
#include "export/rows.h"
#include "site/site.h"
#include "store/exports.h"
#include "store/mails.h"
#include "view/weeks.h"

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

static gboolean write_week(const Context *context, const ExportRequest *request, const Window *week,
                           FILE *out, GError **error)
{
    g_autoptr(GArray) serials = weeks_choose(context, &request->window, week, request->filter);
    LoadRequest wanted = weeks_request(&request->window, week, serials);
    g_autoptr(Loaded) loaded = load_reports(context, &wanted, error);
    if (!loaded)
        return FALSE;
    GTimeZone *zone = context->config->digest.timezone;
    g_autoptr(Digest) digest = digest_filter(loaded->analysis, SPAN_WINDOW, request->filter);
    g_autoptr(GPtrArray) entries = entries_of(digest);
    if (request->format == EXPORT_MBOX)
        write_mails(context->store, entries, out);
    else if (request->format == EXPORT_JSONL)
        rows_write_jsonl(entries, zone, out);
    else
        rows_write_csv(entries, zone, out);
    return TRUE;
}

static gboolean write_reports(const Context *context, const ExportRequest *request, FILE *out,
                              GError **error)
{
    if (request->format == EXPORT_CSV)
        rows_write_csv_heading(out);
    for (Window week = {0}; !ferror(out) && weeks_next(context, &request->window, &week);)
        if (!write_week(context, request, &week, out, error))
            return FALSE;
    return TRUE;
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
    exports_limit_cache(context->store);
    if (request->format == EXPORT_SITE)
        return site_export(context, request->path, &request->window, request->filter, error);
    /* All of an export shows the store at one moment, whatever other runs add meanwhile. */
    store_begin_reading(context->store);
    gboolean written = write_file(context, request, error);
    return store_commit(context->store, written ? error : NULL) && written;
}

gboolean export_site_if_configured(const Context *context, GError **error)
{
    exports_limit_cache(context->store);
    return site_keep(context, context->config->site.path, error);
}
