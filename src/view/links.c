#include "view/links.h"

#include "base/list.h"
#include "model/site_path.h"
#include "view/phrase.h"

#define BUILDERS_LINKED 4

char *links_site_url(const Config *config, char *path)
{
    g_autofree char *relative = path;
    const char *site = config->site.url;
    return site ? g_strconcat(site, g_str_has_suffix(site, "/") ? "" : "/", relative, NULL) : NULL;
}

char *links_commit(const Config *config, const Pull *pull, const Commit *commit)
{
    if (!commit)
        return NULL;
    const char *end = pull->url && !pull->repository ? g_strrstr(pull->url, "/pull/") : NULL;
    g_autofree char *base =
        end ? g_strndup(pull->url, end - pull->url)
            : g_strconcat("https://github.com/", config->project.repository, NULL);
    int pr = pull_number_of_commit(pull, commit);
    return pr ? g_strdup_printf("%s/pull/%d", base, pr)
              : g_strdup_printf("%s/commit/%s", base, commit->sha);
}

char *links_closing(const Config *config, const Incident *incident)
{
    return links_commit(config, incident->lead->pull, phrase_closing_commit(incident));
}

/* Takes `anchor`. */
static char *href_of(const Report *report, GTimeZone *zone, char *anchor)
{
    g_autofree char *name = anchor;
    g_autofree char *page =
        report->pr ? site_path_pull(&(Pull){.repository = report->repository, .number = report->pr})
                   : site_path_no_pull(report->time, zone);
    return g_strconcat(page, "#", name, NULL);
}

char *links_report_href(const Report *report, GTimeZone *zone)
{
    return href_of(report, zone, site_path_anchor(report->builder, report->number));
}

char *links_failure_href(const Report *report, GTimeZone *zone)
{
    /* The page of a month can hold several failures of one id. */
    return report->pr && !report_is_batch(report)
               ? href_of(report, zone, g_strdup(report_main_cause(report)->id))
               : links_report_href(report, zone);
}

char *links_existing(GHashTable *pages, char *path)
{
    g_autofree char *owned = path;
    return pages && g_hash_table_contains(pages, owned) ? g_steal_pointer(&owned) : NULL;
}

cJSON *links_append(cJSON *links, char *label, char *href)
{
    gboolean first = links->child == NULL;
    cJSON *link = json_append_object(links);
    json_take_text(link, "label", label);
    json_take_text(link, "href", href);
    json_put_flag(link, "first", first);
    return link;
}

void links_put_cause(cJSON *object, GHashTable *pages, const Cause *cause)
{
    json_put_text(object, "test", cause->test);
    json_take_text(object, "place", phrase_place(cause));
    json_put_text(object, "summary", cause->summary);
    json_put_text(object, "kind_label", phrase_kind(cause->kind));
    json_take_text(object, "history_href", links_existing(pages, site_path_failure(cause->id)));
}

/* A filtered site has pages only for some builders. */
static void put_builders(cJSON *card, const View *view, const GPtrArray *names, guint most)
{
    cJSON *links = json_put_array(card, "builders");
    guint linked = 0;
    EACH (const char, name, names) {
        char *href = linked < most ? links_existing(view->pages, site_path_builder(name)) : NULL;
        if (href)
            links_append(links, g_strdup(name), href);
        linked += href != NULL;
    }
    json_put_number(card, "more_builders", names->len - linked);
}

static void put_breakage(cJSON *card, const View *view, const Topic *topic, const char *id)
{
    EACH (const Failure, failure, topic->failures) {
        if (g_str_equal(failure_incident(failure)->id, id)) {
            json_take_text(card, "href",
                           links_failure_href(failure_first_report(failure), view->zone));
            break;
        }
    }
}

static int compare_by_time(gconstpointer a, gconstpointer b)
{
    return report_compare(failure_first_report(a), failure_first_report(b));
}

static void put_noise(cJSON *card, const View *view, const Topic *topic)
{
    g_autoptr(GPtrArray) failures = g_ptr_array_copy(topic->failures, NULL, NULL);
    list_sort(failures, compare_by_time);
    cJSON *prs = json_put_array(card, "prs");
    EACH (const Failure, failure, failures)
        links_append(prs, phrase_pull(failure->pull),
                     links_report_href(failure_first_report(failure), view->zone));
}

void links_put_card(cJSON *card, const View *view, const Topic *topic)
{
    static const char *const replaced[] = {"href", "builders", "prs", "kind"};
    for (gsize i = 0; i < G_N_ELEMENTS(replaced); i++)
        cJSON_DeleteItemFromObjectCaseSensitive(card, replaced[i]);
    const char *id = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(card, "id"));
    const Incident *incident = g_hash_table_lookup(view->digest->selection->incidents, id);
    const Cause *cause = incident->lead->cause;
    json_put_text(card, "kind", phrase_kind(cause->kind));
    json_take_text(card, "history_href", links_existing(view->pages, site_path_failure(cause->id)));
    gboolean is_breakage = incident_is_breakage(incident);
    g_autoptr(GPtrArray) chosen = outline_chosen_reports(topic);
    g_autoptr(GPtrArray) names = report_builders(is_breakage ? incident->reports : chosen);
    put_builders(card, view, names, is_breakage ? BUILDERS_LINKED : G_MAXUINT);
    if (is_breakage)
        put_breakage(card, view, topic, id);
    else
        put_noise(card, view, topic);
}
