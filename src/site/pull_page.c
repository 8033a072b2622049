/* A page for each PR, which is where every report lives with its excerpt. Builds with no PR get a
 * page for each day. */
#include "base/limits.h"
#include "base/list.h"
#include "model/site_path.h"
#include "site/cards.h"
#include "site/pages.h"
#include "view/log.h"
#include "view/pull_model.h"
#include "view/revert_card.h"

#define PAGE_EXCERPT_BYTES (8 * MIB)
#define FILES_NAMED 8

typedef struct {
    Site *site;
    cJSON *failures;
    GHashTable *anchors; /* the set of those that are taken */
    gsize room;          /* for excerpts */
} FailureList;

static cJSON *build_of(FailureList *list, const Failure *failure, const Report *report)
{
    const Site *site = list->site;
    cJSON *build = pull_model_build(&site->clock, failure->pull, report);
    char *anchor = site_path_anchor(report->builder, report->number);
    json_put_text(build, "anchor", anchor);
    json_put_flag(build, "repeats_anchor", !g_hash_table_add(list->anchors, anchor));
    json_put_flag(build, "red", report_recovery(report, NULL)->state == RECOVERY_RED);
    json_take_text(build, "builder_href", site_path_builder(report->builder));
    json_take_text(build, "day_href", site_path_day(report->time, site->zone));
    json_put_flag(build, "has_blamed",
                  cJSON_GetObjectItemCaseSensitive(build, "blamed")->child != NULL);
    log_put_excerpt(build, site->store, report->serial, report_cause(report, failure->cause->id),
                    &list->room);
    return build;
}

static void put_incident(cJSON *object, Site *site, const Failure *failure)
{
    const Incident *incident = failure_incident(failure);
    gboolean is_breakage = incident_is_breakage(incident);
    cards_put(object, "breakage", site, is_breakage ? incident->id : NULL);
    cards_put(object, "card", site, is_breakage ? incident->id : NULL);
    json_take_text(object, "incident_href", site_path_incident(incident->id));
    json_put_flag(object, "is_lead",
                  is_breakage && failure->sighting == incident->lead &&
                      g_str_equal(failure->cause->id, incident->lead->cause->id));
    json_take_text(object, "health",
                   phrase_sentence(phrase_health(&site->clock, failure->reports)));
    json_put_flag(object, "red", incident_health(failure->reports, NULL).red > 0);
    json_put_text(object, "standing",
                  failure_urgency(failure) == URGENCY_HANDLED ? "handled"
                                                              : verdict_names[failure->verdict]);
    if (incident->verdict == VERDICT_RECURRING) {
        json_set_text(object, "state", NULL);
        json_set_text(object, "reason", PARTS_FLAKE_REASON);
    }
}

static void append_failure(FailureList *list, const Failure *failure)
{
    const Cause *cause = failure->cause;
    cJSON *object = json_failure(failure, list->site->zone);
    cJSON_AddItemToArray(list->failures, object);
    json_put_flag(object, "repeats_id", !g_hash_table_add(list->anchors, g_strdup(cause->id)));
    put_incident(object, list->site, failure);
    json_put_text(object, "kind_label", phrase_kind(cause));
    json_take_text(object, "history_href", site_path_failure(cause->id));
    json_put_text(object, "log_url", failure_first_report(failure)->log_url);
    json_take_text(object, "proof", list_join(cause->excerpt, "\n"));
    g_autoptr(GPtrArray) others = report_other_causes(failure->reports, cause);
    cJSON *also = json_put_array(object, "also");
    EACH (const Cause, other, others)
        parts_put_cause(json_append_object(also), other);
    cJSON *builds = json_put_array(object, "builds");
    EACH (const Report, report, failure->reports)
        cJSON_AddItemToArray(builds, build_of(list, failure, report));
}

/* Lists those of `pull`, or with NULL those that have no PR. */
static void put_failures(cJSON *model, Site *site, const Digest *digest, const Pull *pull)
{
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FailureList list = {site, json_put_array(model, "failures"), anchors, PAGE_EXCERPT_BYTES};
    EACH (const Failure, failure, digest->failures)
        if (pull ? failure->pull == pull : !failure->pull->number)
            append_failure(&list, failure);
}

static cJSON *heading_of(const Site *site, const Pull *pull)
{
    const Config *config = site->context->config;
    cJSON *model = pull_model_heading(&site->clock, pull);
    json_take_text(model, "author_href",
                   pull->author_key ? site_path_author(pull->author_key) : NULL);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    g_ptr_array_extend(known, pull->files, NULL, NULL);
    gboolean is_cut = known->len && !commit_files_are_whole(known);
    g_ptr_array_set_size(known, (int)known->len - is_cut);
    g_autofree char *files = phrase_some(known, FILES_NAMED);
    json_take_text(model, "files",
                   g_strconcat(files, is_cut ? " (the mail's list was cut)" : "", NULL));
    json_put(model, "merge",
             pull->commit ? revert_card_commit(config, &site->clock, pull, pull->commit)
                          : cJSON_CreateNull());
    cJSON *commits = json_put_array(model, "commits");
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    EACH (Commit, commit, pull->related)
        if (g_hash_table_add(listed, commit))
            cJSON_AddItemToArray(commits, revert_card_commit(config, &site->clock, pull, commit));
    json_put_flag(model, "has_commits", commits->child != NULL);
    return model;
}

gboolean pull_page_write(Site *site, const char *name, GError **error)
{
    g_autofree char *path = parts_pull_href(name);
    if (!path)
        return TRUE;
    const Pull *pull = selection_pull(site->selection, name);
    if (!pull->number)
        return page_remove(site, path, error);
    g_autoptr(Digest) digest = cards_read_reports(site, site_rows_of_pull(site->store, name));
    cJSON *model = heading_of(site, pull);
    put_failures(model, site, digest, pull);
    const char *most_urgent = NULL;
    EACH (const Failure, failure, digest->failures)
        if (!most_urgent && failure_incident(failure)->culprit == pull)
            most_urgent = failure_incident(failure)->id;
    cards_put(model, "most_urgent", site, most_urgent);

    g_autoptr(GPtrArray) suspecting = site_rows_suspecting(site->store, name);
    cJSON *cards = json_put_array(model, "suspected");
    EACH (const ListedIncident, incident, suspecting)
        cJSON_AddItemReferenceToArray(cards, cards_get(site, incident->id));
    json_put_flag(model, "is_suspect", cards->child != NULL);
    g_autofree char *heading = g_strjoin(" ", name, pull->title, NULL);
    return page_write(site, &(Page){.path = path, "pr.html", heading}, model, error);
}

gboolean pull_page_write_day(Site *site, gint64 day, GError **error)
{
    Window span = parts_day(site, day);
    g_autofree char *path = site_path_no_pull(day, site->zone);
    if (!site_rows_ever_without_pull(site->store, &span))
        return day_page_forward(site, path, &span, error);
    g_autoptr(Digest) digest = cards_read_reports(site, site_rows_without_pull(site->store, &span));
    cJSON *model = cJSON_CreateObject();
    put_failures(model, site, digest, NULL);
    json_take_text(model, "day_href", site_path_day(day, site->zone));
    json_take_text(model, "month_href", moment_format(day, site->zone, PARTS_NO_PULL_MONTH_PAGE));
    g_autofree char *heading = moment_format(day, site->zone, "Builds with no PR, %-d %B %Y");
    return page_write(site, &(Page){.path = path, "pr.html", heading}, model, error);
}
