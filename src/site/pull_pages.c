#include "site/pull_pages.h"

#include "base/limits.h"
#include "base/list.h"
#include "base/moment.h"
#include "base/progress.h"
#include "mail/recognise.h"
#include "model/site_path.h"
#include "store/exports.h"
#include "store/mails.h"
#include "view/phrase.h"
#include "view/pull_model.h"

#include <string.h>

#define EXCERPT_BYTES (64 * KIB)
#define PAGE_EXCERPT_BYTES (8 * MIB)

/* A report, and its place in the model. */
typedef struct {
    const Report *report;
    cJSON *build;
} BuildSlot;

typedef struct {
    const Site *site;
    GPtrArray *slots; /* BuildSlot * */
} PageBuilds;

/* Splits the excerpt around the line that shows the cause, so that a template can mark it. */
static void put_excerpt(cJSON *build, const char *log, const Cause *cause)
{
    const char *proof = cause->excerpt->len ? cause->excerpt->pdata[0] : "";
    const char *start = *proof ? strstr(log, proof) : NULL;
    const char *end = start ? strchrnul(start, '\n') : log;
    while (start && start > log && start[-1] != '\n')
        start--;
    cJSON *excerpt = json_put_object(build, "log");
    json_take_text(excerpt, "before", start ? g_strndup(log, start - log) : NULL);
    json_take_text(excerpt, "marked", start ? g_strndup(start, end - start) : NULL);
    json_put_text(excerpt, "after", end);
}

static gboolean add_excerpts(Site *site, G_GNUC_UNUSED cJSON *model, gconstpointer slots,
                             GError **error)
{
    gsize room = PAGE_EXCERPT_BYTES;
    EACH (const BuildSlot, slot, (const GPtrArray *)slots) {
        g_autoptr(KeptMail) mail =
            room ? mails_best_of_report(site->store, slot->report->serial) : NULL;
        g_autofree char *log = mail ? recognise_log(&mail->raw) : NULL;
        gsize length = log ? strlen(g_strchomp(log)) : 0;
        json_put_flag(slot->build, "cut", !room || length > EXCERPT_BYTES);
        if (length > EXCERPT_BYTES)
            *g_utf8_find_prev_char(log, log + EXCERPT_BYTES + 1) = '\0';
        if (length)
            put_excerpt(slot->build, log, report_main_cause(slot->report));
        room -= MIN(room, MIN(length, EXCERPT_BYTES));
    }
    return store_check(site->store, error);
}

static void describe_build(cJSON *build, const Report *report, gpointer data)
{
    const PageBuilds *builds = data;
    const Site *site = builds->site;
    g_ptr_array_add(builds->slots, g_memdup2(&(BuildSlot){report, build}, sizeof(BuildSlot)));
    json_take_text(build, "anchor", site_path_anchor(report->builder, report->number));
    json_take_text(build, "builder_href", site_path_builder(report->builder));
    json_take_text(build, "day_href", site_path_day(report->time, site->zone));
    json_put_flag(build, "red", report->recovery.state == RECOVERY_RED);
    json_put_flag(build, "has_blamed",
                  cJSON_GetObjectItemCaseSensitive(build, "blamed")->child != NULL);
    /* No template shows this; it makes the page's fingerprint change with the excerpt. */
    if (site->setup)
        json_put_number(build, "mail_version", exports_mail_version(site->store, report->serial));
}

/* `entries` are those of one PR. */
static gboolean write_page(Site *site, const char *path, const char *heading,
                           const GPtrArray *entries, GError **error)
{
    g_autoptr(Digest) digest = entries_digest(site->digest->analysis, entries, &WINDOW_ALL);
    View view = page_view(site, digest, NULL);
    g_autoptr(GPtrArray) slots = list_new(g_free);
    cJSON *model =
        pull_model(&view, digest->pulls->pdata[0], describe_build, &(PageBuilds){site, slots});
    return page_write(site, &(Page){path, "pr.html", heading, NULL, add_excerpts, slots}, model,
                      error);
}

static char *by_month_without_pull(const Entry *entry)
{
    return entry->report->pr ? NULL : entries_by_month(entry);
}

static gboolean write_builds_without_pull(Site *site, GError **error)
{
    g_autoptr(GPtrArray) months = entries_groups(site->entries, by_month_without_pull);
    if (months->len == 0)
        return TRUE;
    g_autoptr(cJSON) model = cJSON_CreateObject();
    cJSON *links = json_put_array(model, "links");
    for (guint i = months->len; i-- > 0;) {
        const GPtrArray *entries = ((const Group *)months->pdata[i])->entries;
        gint64 time = entries_first(entries)->report->time;
        char *path = site_path_no_pull(time, site->zone);
        char *heading = moment_format(time, site->zone, "Builds with no PR, %B %Y");
        gboolean written = write_page(site, path, heading, entries, error);
        json_take_text(links_append(links, heading, path), "note", parts_overview(entries));
        if (!written)
            return FALSE;
    }
    g_autofree char *path = site_path_pull(&(Pull){0});
    return page_write(site, &(Page){.path = path, "links.html", "Builds with no PR"},
                      g_steal_pointer(&model), error);
}

gboolean pull_pages_write(Site *site, GError **error)
{
    g_autoptr(GPtrArray) groups = entries_groups(site->entries, entries_by_pull);
    gboolean written = TRUE;
    for (guint i = 0; written && i < groups->len; i++) {
        const GPtrArray *entries = ((const Group *)groups->pdata[i])->entries;
        const Pull *pull = entries_first(entries)->failure->pull;
        g_autofree char *path = site_path_pull(pull);
        g_autofree char *label = phrase_pull(pull);
        g_autofree char *heading = g_strjoin(" ", label, pull->title, NULL);
        written = write_page(site, path, heading, entries, error);
        progress_update("writing the site", i + 1, groups->len);
    }
    progress_end();
    return written && write_builds_without_pull(site, error);
}
