#include "job/export.h"

#include "base/list.h"
#include "base/outfile.h"
#include "export/mboxrd.h"
#include "export/past_digests.h"
#include "export/rows.h"
#include "site/output_dir.h"
#include "site/site.h"
#include "store/exports.h"
#include "store/mails.h"
#include "view/load.h"
#include "view/phrase.h"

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

static gboolean write_reports(const Context *context, const ExportRequest *request, FILE *out,
                              GError **error)
{
    g_autoptr(Loaded) loaded =
        load_reports(context, &(LoadRequest){.query.window = request->window}, error);
    if (!loaded)
        return FALSE;
    GTimeZone *zone = context->config->digest.timezone;
    g_autoptr(Digest) digest = digest_filter(loaded->analysis, SPAN_WINDOW, request->filter);
    g_autoptr(GPtrArray) entries = entries_of(digest, zone);
    if (request->format == EXPORT_MBOX)
        write_mails(context->store, entries, out);
    else if (request->format == EXPORT_JSONL)
        rows_write_jsonl(entries, zone, out);
    else
        rows_write_csv(entries, zone, out);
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

static gboolean write_site(const Context *context, const ExportRequest *request, const char *setup,
                           const char *stamp, GError **error)
{
    g_autoptr(Loaded) loaded =
        load_reports(context, &(LoadRequest){.query.window = request->window}, error);
    if (!loaded)
        return FALSE;
    g_autoptr(Digest) digest = digest_filter(loaded->analysis, SPAN_WINDOW, request->filter);
    SiteRequest site = {request->path,      context->config, context->store,
                        context->templates, setup,           stamp};
    return site_write(&site, digest, error);
}

/* All of an export shows the store at one moment, whatever other runs add meanwhile. */
static gboolean write_out(const Context *context, const ExportRequest *request, const char *setup,
                          const char *stamp, GError **error)
{
    store_begin_reading(context->store);
    gboolean written = request->format == EXPORT_SITE
                           ? write_site(context, request, setup, stamp, error)
                           : write_file(context, request, error);
    return store_commit(context->store, written ? error : NULL) && written;
}

gboolean export_write(const Context *context, const ExportRequest *request, GError **error)
{
    return write_out(context, request, NULL, NULL, error);
}

gboolean export_site_if_configured(const Context *context, GError **error)
{
    const char *folder = context->config->site.path;
    if (!folder)
        return TRUE;
    g_autofree char *setup = site_setup(context->config, context->store);
    g_autofree char *mark = exports_mark(context->store);
    if (!mark) {
        /* It is set before the store is read, so that no change can slip in between. */
        store_begin(context->store);
        mark = exports_set_mark(context->store);
        if (!store_commit(context->store, error))
            return FALSE;
    }
    g_autofree char *stamp =
        g_strdup_printf("%s-%s-%" G_GINT64_FORMAT, setup, mark,
                        exports_aged(context->store, load_as_of(context, &WINDOW_ALL),
                                     INCIDENT_STALE_AFTER, PHRASE_RED_CURRENT));
    if (output_dir_is_current(folder, stamp))
        return store_check(context->store, error);
    ExportRequest all = {.format = EXPORT_SITE, .path = folder, .window = WINDOW_ALL};
    return write_out(context, &all, setup, stamp, error);
}
