#include "site/segment.h"

#include "base/list.h"
#include "model/site_path.h"
#include "store/queries.h"
#include "store/reports.h"
#include "store/site_reports.h"

#include <string.h>

static Choice choose_shown(const Report *report, const Failure *failure, gconstpointer data)
{
    const Site *site = data;
    return report->time >= site->window.since ? digest_match(site->filter, report, failure)
                                              : CHOICE_SKIP;
}

/* Later evidence can turn a recurring failure into a likely one, after a digest has linked to its
 * page. So the page depends on there being another PR, which lasts, and not on the verdict. */
static void add_history_page(const Site *site, Segment *segment, const Report *report,
                             const char *id)
{
    g_autofree char *path = site_path_failure(id);
    if (g_hash_table_contains(segment->pages, path))
        return;
    gint64 other =
        site_reports_other_report(site->context->store, report, id, window_end(&site->window));
    if (other)
        g_hash_table_add(segment->pages, g_steal_pointer(&path));
}

static void add_own_pages(const Site *site, Segment *segment)
{
    const Digest *digest = segment->digest;
    EACH (const DigestPull, entry, digest->pulls) {
        if (entry->pull->number)
            g_hash_table_add(segment->pages, site_path_pull(entry->pull));
        g_hash_table_insert(segment->authors, (gpointer)entry->pull,
                            g_strdup(entry->pull->author_key));
    }
    EACH (const DigestBuilder, builder, digest->builders)
        g_hash_table_add(segment->pages, site_path_builder(builder->name));
    EACH (const Failure, failure, digest->failures)
        EACH (const Report, report, failure->reports)
            EACH (const Cause, cause, report->causes)
                if (g_str_equal(cause->id, failure->cause->id) ||
                    selection_verdict(digest->selection, report, cause) == VERDICT_RECURRING)
                    add_history_page(site, segment, report, cause->id);
}

/* `commit` acts on `pull`, and may be NULL. */
static void add_commit_page(const Site *site, Segment *segment, const Pull *pull,
                            const Commit *commit)
{
    int number = commit ? pull_number_of_commit(pull, commit) : 0;

    if (number && site_reports_has_pull(site->context->store, number))
        g_hash_table_add(segment->pages, site_path_pull(&(Pull){.number = number}));
}

/* Without a window or a filter, every stored report is on the site, so the reports of other
 * segments can be linked to as well. */
static void add_other_pages(const Site *site, Segment *segment)
{
    EACH (const Incident, incident, segment->digest->incidents) {
        if (!incident_is_breakage(incident))
            continue;
        if (incident->culprit && incident->culprit->number)
            g_hash_table_add(segment->pages, site_path_pull(incident->culprit));
        EACH (const Report, report, incident->reports) {
            g_hash_table_add(segment->pages, site_path_builder(report->builder));
            if (!report_is_batch(report))
                add_history_page(site, segment, report, report_main_cause(report)->id);
        }
        add_commit_page(site, segment, incident->lead->pull, incident->closed_by);
    }
    EACH (const DigestPull, entry, segment->digest->pulls)
        add_commit_page(site, segment, entry->pull, entry->pull->outcome.resolved_by);
}

Segment *segment_load(Site *site, const LoadRequest *request, GError **error)
{

    Selection *loaded = load_reports(site->context, request, error);
    if (!loaded)
        return NULL;
    const Selection *selection = loaded;
    Segment *segment = g_new(Segment, 1);
    *segment = (Segment){
        .loaded = loaded,
        .digest = digest_choose(selection, selection->failures, &WINDOW_ALL, choose_shown, site),
        .pages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .authors = g_hash_table_new_full(NULL, NULL, NULL, g_free),

    };
    add_own_pages(site, segment);
    if (page_shows_everything(site))
        add_other_pages(site, segment);
    return segment;
}

void segment_free(Segment *segment)
{

    g_hash_table_unref(segment->authors);
    g_hash_table_unref(segment->pages);
    digest_free(segment->digest);
    selection_free(segment->loaded);
    g_free(segment);
}

static Choice choose_in_span(const Report *report, G_GNUC_UNUSED const Failure *failure,
                             gconstpointer data)
{
    const Window *span = data;
    return report->time >= span->since && report->time < span->until ? CHOICE_TAKE : CHOICE_SKIP;
}

Digest *segment_digest(const Segment *segment, const Window *span)
{
    return digest_choose(segment->digest->selection, segment->digest->failures, span,
                         choose_in_span, span);
}

View segment_view(const Site *site, const Segment *segment, const Digest *digest,
                  const Outline *outline)
{
    return (View){.digest = digest,
                  .outline = outline,
                  .config = site->context->config,
                  .zone = site->zone,
                  .pages = segment->pages};
}

const char *segment_author(const Segment *segment, const Pull *pull)
{
    return g_hash_table_lookup(segment->authors, pull);
}
