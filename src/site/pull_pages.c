#include "site/pull_pages.h"

#include "base/limits.h"
#include "base/list.h"
#include "base/moment.h"
#include "base/progress.h"
#include "mail/recognise.h"
#include "model/site_path.h"
#include "store/exports.h"
#include "store/mails.h"
#include "view/history.h"
#include "view/phrase.h"

#include <string.h>

#define EXCERPT_BYTES (64 * KIB)
#define PAGE_EXCERPT_BYTES (8 * MIB)
#define FILES_NAMED 8

/* A report, and its place in the model. */
typedef struct {
    const Report *report;
    cJSON *build;
} BuildSlot;

static cJSON *first_in(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key)->child;
}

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

static void describe_build(cJSON *build, const Site *site, const Report *report)
{
    json_take_text(build, "anchor", site_path_anchor(report->builder, report->number));
    json_take_text(build, "builder_href", site_path_builder(report->builder));
    json_take_text(build, "day_href", site_path_day(report->time, site->zone));
    json_put_flag(build, "red", report->recovery.state == RECOVERY_RED);
    json_put_flag(build, "has_blamed", first_in(build, "blamed") != NULL);
    /* No template shows this; it makes the page's fingerprint change with the excerpt. */
    if (site->setup)
        json_put_number(build, "mail_version", exports_mail_version(site->store, report->serial));
}

static void describe_failure(cJSON *object, const Site *site, const Failure *failure,
                             GPtrArray *slots)
{
    const Cause *cause = failure_cause(failure);
    json_put_text(object, "kind_label", phrase_kind(cause->kind));
    json_take_text(object, "history_href", parts_history_href(site, cause));
    json_put_text(object, "standing",
                  failure_urgency(failure) == URGENCY_HANDLED ? "handled"
                                                              : verdict_names[failure->verdict]);
    json_put_flag(object, "red", failure_health(failure->reports).red > 0);
    json_put_text(object, "log_url", failure_first_report(failure)->log_url);
    json_take_text(object, "proof", list_join(cause->excerpt, "\n"));
    g_autoptr(GPtrArray) others = failure_other_causes(failure);
    cJSON *also = json_put_array(object, "also");
    EACH (const Cause, other, others)
        parts_put_cause(json_append_object(also), site, other);

    cJSON *build = first_in(object, "builds");
    EACH (const Report, report, failure->reports) {
        describe_build(build, site, report);
        BuildSlot *slot = g_new(BuildSlot, 1);
        *slot = (BuildSlot){report, build};
        g_ptr_array_add(slots, slot);
        build = build->next;
    }
}

static void describe_pull(cJSON *model, const Site *site, const Pull *pull, GHashTable *paged)
{
    json_take_text(model, "outcome", phrase_resolution(&(TimeFormat){site->zone, NULL}, pull));
    json_take_text(model, "outcome_url", phrase_resolution_url(pull));
    json_take_text(model, "outcome_href",
                   g_hash_table_contains(paged, GINT_TO_POINTER(pull->resolved_by_pr))
                       ? site_path_pull(pull->resolved_by_pr)
                       : NULL);
    json_take_text(model, "files", phrase_some(pull->files, FILES_NAMED));
    const char *author = pull->author->login ? pull->author->login : pull->author->name;
    json_take_text(model, "author_query",
                   author && !strchr(author, '@') ? g_uri_escape_string(author, NULL, FALSE)
                                                  : NULL);
}

/* `entries` are those of one PR. */
static gboolean write_page(Site *site, const char *path, const char *heading,
                           const GPtrArray *entries, GHashTable *paged, GError **error)
{
    g_autoptr(Digest) digest = selection_digest(entries, &WINDOW_ALL);
    g_autoptr(cJSON) history = history_model(digest, site->zone);
    cJSON *model = cJSON_DetachItemFromArray(cJSON_GetObjectItemCaseSensitive(history, "prs"), 0);
    const DigestPull *pull = digest->pulls->pdata[0];
    describe_pull(model, site, pull->pull, paged);
    g_autoptr(GPtrArray) slots = list_new(g_free);
    cJSON *object = first_in(model, "failures");
    EACH (const Failure, failure, pull->failures) {
        describe_failure(object, site, failure, slots);
        object = object->next;
    }
    return page_write(site, &(Page){path, "pr.html", heading, NULL, add_excerpts, slots}, model,
                      error);
}

static char *by_month_without_pull(const Entry *entry)
{
    return entry->report->pr ? NULL : selection_by_month(entry);
}

static gboolean write_builds_without_pull(Site *site, GHashTable *paged, GError **error)
{
    g_autoptr(GPtrArray) months = selection_groups(site->entries, by_month_without_pull);
    if (months->len == 0)
        return TRUE;
    g_autoptr(cJSON) model = cJSON_CreateObject();
    cJSON *links = json_put_array(model, "links");
    for (guint i = months->len; i-- > 0;) {
        const GPtrArray *entries = ((const Group *)months->pdata[i])->entries;
        gint64 time = selection_first(entries)->report->time;
        char *path = site_path_no_pull(time, site->zone);
        char *heading = moment_format(time, site->zone, "Builds with no PR, %B %Y");
        gboolean written = write_page(site, path, heading, entries, paged, error);
        json_take_text(parts_append_link(links, heading, path), "note", parts_overview(entries));
        if (!written)
            return FALSE;
    }
    g_autofree char *path = site_path_pull(0);
    return page_write(site, &(Page){.path = path, "links.html", "Builds with no PR"},
                      g_steal_pointer(&model), error);
}

gboolean pull_pages_write(Site *site, GError **error)
{
    g_autoptr(GPtrArray) groups = selection_groups(site->entries, selection_by_pull);
    g_autoptr(GHashTable) paged = g_hash_table_new(NULL, NULL);
    EACH (const Group, group, groups)
        g_hash_table_add(paged, GINT_TO_POINTER(selection_first(group->entries)->report->pr));
    gboolean written = TRUE;
    for (guint i = 0; written && i < groups->len; i++) {
        const GPtrArray *entries = ((const Group *)groups->pdata[i])->entries;
        const Pull *pull = selection_first(entries)->failure->pull;
        g_autofree char *path = site_path_pull(pull->number);
        g_autofree char *heading = g_strdup_printf("#%d%s%s", pull->number, pull->title ? " " : "",
                                                   pull->title ? pull->title : "");
        written = write_page(site, path, heading, entries, paged, error);
        progress_update("writing the site", i + 1, groups->len);
    }
    progress_end();
    return written && write_builds_without_pull(site, paged, error);
}
