#include "site/pull_pages.h"

#include "base/limits.h"
#include "base/list.h"
#include "base/moment.h"
#include "base/text.h"
#include "mail/recognise.h"
#include "model/site_path.h"
#include "store/mails.h"
#include "store/queries.h"
#include "store/reports.h"
#include "store/site_reports.h"
#include "view/phrase.h"
#include "view/pull_model.h"

#include <string.h>

#define EXCERPT_BYTES (64 * KIB)
#define PAGE_EXCERPT_BYTES (8 * MIB)
#define CONTEXT_LINES 3
#define CONTEXT_BYTES 240

/* A report, and its place in the model. */
typedef struct {
    const Report *report;
    const Cause *cause; /* of the failure that it is listed under */
    cJSON *build;
} BuildSlot;

typedef struct {
    const Site *site;
    GPtrArray *slots; /* BuildSlot * */
    GHashTable *seen; /* the set of their reports */
} PageBuilds;

/* Where the few lines begin that are shown before `line`. */
static const char *context_before(const char *log, const char *line)
{
    const char *start = line - log <= CONTEXT_BYTES ? log : line;
    for (int lines = 0; lines < CONTEXT_LINES && start > log; lines++) {
        const char *end = memrchr(log, '\n', start - 1 - log);
        const char *earlier = end ? end + 1 : log;
        if (line - earlier > CONTEXT_BYTES)
            break;
        start = earlier;
    }
    return start;
}

/* Splits the excerpt around the line that shows the cause, so that a template can mark it and fold
 * what comes long before it. */
static void put_excerpt(cJSON *build, const char *log, const Cause *cause)
{
    const char *proof = cause->excerpt->len ? cause->excerpt->pdata[0] : "";
    const char *message = *cause->summary ? strstr(log, cause->summary) : NULL;
    const char *start = message ? message : *proof ? strstr(log, proof) : NULL;
    const char *end = start ? strchrnul(start, '\n') : log;
    while (start && start > log && start[-1] != '\n')
        start--;
    const char *context = start ? context_before(log, start) : log;
    gint64 lines = 0;
    for (const char *at = log; at < context; at++)
        lines += *at == '\n';
    cJSON *excerpt = json_put_object(build, "log");
    json_take_text(excerpt, "earlier", lines ? g_strndup(log, context - log) : NULL);
    json_take_text(excerpt, "earlier_lines", phrase_count(lines, "earlier line"));
    json_take_text(excerpt, "context", start ? g_strndup(context, start - context) : NULL);
    json_take_text(excerpt, "marked", start ? g_strndup(start, end - start) : NULL);
    json_put_text(excerpt, "after", end);
}

/* A watched build has no mail, but part of its full log. NULL if there is neither. */
static char *excerpt_of(Store *store, const Report *report)
{
    g_autoptr(KeptMail) mail = mails_best_of_report(store, report->serial);
    if (mail)
        return recognise_log(&mail->raw);
    g_autofree char *url = NULL;
    g_autoptr(GBytes) log = reports_full_log(store, report->serial, &url);
    return log ? text_clean(g_bytes_get_data(log, NULL), (gssize)g_bytes_get_size(log)) : NULL;
}

static gboolean add_excerpts(Site *site, G_GNUC_UNUSED cJSON *model, gconstpointer slots,
                             GError **error)
{
    gsize room = PAGE_EXCERPT_BYTES;
    EACH (const BuildSlot, slot, (const GPtrArray *)slots) {
        g_autofree char *log = room ? excerpt_of(site->context->store, slot->report) : NULL;
        gsize length = log ? strlen(g_strchomp(log)) : 0;
        json_put_flag(slot->build, "cut", !room || length > EXCERPT_BYTES);
        if (length > EXCERPT_BYTES)
            *g_utf8_find_prev_char(log, log + EXCERPT_BYTES + 1) = '\0';
        if (length)
            put_excerpt(slot->build, log, slot->cause);
        room -= MIN(room, MIN(length, EXCERPT_BYTES));
    }
    return store_check(site->context->store, error);
}

static void describe_build(cJSON *build, const Report *report, gpointer data)
{
    const PageBuilds *builds = data;
    const Site *site = builds->site;
    /* A build of several commits can be listed under several failures. */
    json_put_flag(build, "repeats_anchor", !g_hash_table_add(builds->seen, (gpointer)report));
    g_ptr_array_add(builds->slots, g_memdup2(&(BuildSlot){report, NULL, build}, sizeof(BuildSlot)));
    json_take_text(build, "anchor", site_path_anchor(report->builder, report->number));
    json_take_text(build, "builder_href", site_path_builder(report->builder));
    json_take_text(build, "day_href", site_path_day(report->time, site->zone));
    json_put_flag(build, "red", report->recovery.state == RECOVERY_RED);
    json_put_flag(build, "has_blamed",
                  cJSON_GetObjectItemCaseSensitive(build, "blamed")->child != NULL);
    /* No template shows this; it makes the page's fingerprint change with the excerpt. */
    if (site->is_kept)
        json_put_number(build, "mail_version",
                        site_reports_mail_version(site->context->store, report->serial));
}

static gboolean write_page(Site *site, const Segment *segment, const char *path,
                           const char *heading, const DigestPull *entry, GError **error)
{
    View view = segment_view(site, segment, segment->digest, NULL);
    g_autoptr(GPtrArray) slots = list_new(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    cJSON *model = pull_model(&view, entry, describe_build, &(PageBuilds){site, slots, seen});
    /* The builds were described in this order. */
    guint next = 0;
    EACH (const Failure, failure, entry->failures)
        EACH (const Report, report, failure->reports)
            ((BuildSlot *)slots->pdata[next++])->cause = report_cause(report, failure->cause->id);
    const char *author = segment_author(segment, entry->pull);
    json_take_text(model, "author_href", author ? site_path_author(author) : NULL);
    return page_write(site, &(Page){path, "pr.html", heading, NULL, add_excerpts, slots}, model,
                      error);
}

static gint64 first_time(const DigestPull *entry)
{
    gint64 first = WINDOW_NO_END;
    EACH (const Failure, failure, entry->failures)
        first = MIN(first, failure_first_report(failure)->time);
    return first;
}

gboolean pull_pages_write(Site *site, const Segment *segment, const Window *week, GError **error)
{
    EACH (const DigestPull, entry, segment->digest->pulls) {
        if (!entry->pull->number || first_time(entry) < week->since ||
            first_time(entry) >= week->until)
            continue;
        g_autofree char *path = site_path_pull(entry->pull);
        g_autofree char *label = phrase_pull(entry->pull);
        g_autofree char *heading = g_strjoin(" ", label, entry->pull->title, NULL);
        if (!write_page(site, segment, path, heading, entry, error))
            return FALSE;
    }
    return TRUE;
}

static Choice choose_without_pull(const Report *report, const Failure *failure, gconstpointer data)
{
    const Window *month = data;
    return !failure->pull->number && report->time >= month->since && report->time < month->until
               ? CHOICE_TAKE
               : CHOICE_SKIP;
}

gboolean pull_pages_write_month(Site *site, const Segment *segment, const Window *month,
                                GError **error)
{
    g_autoptr(Digest) digest = digest_choose(segment->digest->selection, segment->digest->failures,
                                             month, choose_without_pull, month);
    if (!digest->reports)
        return TRUE;
    g_autofree char *path = site_path_no_pull(month->since, site->zone);
    g_autofree char *heading = moment_format(month->since, site->zone, "Builds with no PR, %B %Y");
    g_autoptr(cJSON) row = cJSON_CreateObject();
    json_put_text(row, "label", heading);
    json_put_text(row, "href", path);
    json_take_text(row, "note", parts_digest_overview(digest));
    json_put_number(row, "since", month->since);
    site_index_put_part(site->index, site->owner, PART_NO_PR_ROW, path, row);
    Pull *none = pull_new(0);

    gboolean written =
        write_page(site, segment, path, heading, &(DigestPull){none, digest->failures}, error);
    pull_free(none);
    return written;
}

gboolean pull_pages_write_list(Site *site, GError **error)
{
    g_autoptr(cJSON) model = cJSON_CreateObject();
    g_autofree char *path = site_path_pull(&(Pull){0});
    return !parts_put_all(model, "links", site, PART_NO_PR_ROW, DETAILS("since"))->child ||
           page_write(site, &(Page){.path = path, "links.html", "Builds with no PR"},
                      g_steal_pointer(&model), error);
}
