#include "job/publish.h"

#include "base/outfile.h"
#include "export/mboxrd.h"
#include "export/rows.h"
#include "export/shelf.h"
#include "export/site.h"
#include "job/reissue.h"
#include "store/exports.h"

const char *const publish_format_names[] = {"mbox", "jsonl", "csv", "site", NULL};

static Selection *select_reports(const Job *job, const Publication *publication, GError **error)
{
    return selection_load(job->store, &publication->window, publication->filter,
                          job->config->digest.timezone, error);
}

static gboolean write_reports(const Job *job, const Publication *publication, FILE *out,
                              GError **error)
{
    g_autoptr(Selection) selection = select_reports(job, publication, error);
    if (!selection)
        return FALSE;
    if (publication->format == PUBLISH_MBOX)
        mboxrd_write_reports(job->store, selection, out);
    else if (publication->format == PUBLISH_JSONL)
        rows_write_jsonl(selection, out);
    else
        rows_write_csv(selection, out);
    return TRUE;
}

static gboolean write_file(const Job *job, const Publication *publication, GError **error)
{
    g_autoptr(Outfile) file = outfile_open(publication->path, error);
    if (!file)
        return FALSE;
    FILE *out = outfile_stream(file);
    gboolean written = publication->digests ? reissue_digests(job, &publication->window,
                                                              publication->filter, out, error)
                                            : write_reports(job, publication, out, error);
    return written && store_check(job->store, error) && outfile_commit(file, error);
}

static gboolean write_site(const Job *job, const Publication *publication, const char *setup,
                           const char *stamp, GError **error)
{
    g_autoptr(Selection) selection = select_reports(job, publication, error);
    SiteOrder order = {publication->path, job->config, job->store, job->templates, setup, stamp};
    return selection && site_write(&order, selection, error);
}

/* All of an export shows the store at one moment, whatever other runs add meanwhile. */
static gboolean write_out(const Job *job, const Publication *publication, const char *setup,
                          const char *stamp, GError **error)
{
    store_begin_reading(job->store);
    gboolean written = publication->format == PUBLISH_SITE
                           ? write_site(job, publication, setup, stamp, error)
                           : write_file(job, publication, error);
    return store_commit(job->store, written ? error : NULL) && written;
}

gboolean publish_export(const Job *job, const Publication *publication, GError **error)
{
    return write_out(job, publication, NULL, NULL, error);
}

gboolean publish_if_configured(const Job *job, GError **error)
{
    const char *folder = job->config->site.path;
    if (!folder)
        return TRUE;
    g_autofree char *setup = site_setup(job->config, job->store);
    g_autofree char *mark = exports_mark(job->store);
    if (!mark) {
        /* It is set before the store is read, so that no change can slip in between. */
        store_begin(job->store);
        mark = exports_set_mark(job->store);
        if (!store_commit(job->store, error))
            return FALSE;
    }
    g_autofree char *stamp = g_strconcat(setup, "-", mark, NULL);
    if (shelf_is_current(folder, stamp))
        return store_check(job->store, error);
    Publication all = {.format = PUBLISH_SITE, .path = folder, .window = WINDOW_ALL};
    return write_out(job, &all, setup, stamp, error);
}
