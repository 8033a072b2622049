/* The history of a cause. If it is a flake, the figures count the flake alone. */
#include "base/list.h"
#include "model/site_path.h"
#include "site/chart.h"
#include "site/pages.h"
#include "store/reports.h"
#include "view/privacy.h"

#include <string.h>

#define BUILDERS_LISTED 20
#define INCIDENTS_LISTED 30
#define BUILDS_LISTED 15
#define SHORTEST_FENCE 3

static char *extent_of(const Site *site, RowScope scope)
{
    g_autofree char *overview = parts_overview(site, scope);
    g_autofree char *first = parts_date(site, site_rows_first_time(site->store, scope));
    g_autofree char *last = parts_date(site, site_rows_last_time(site->store, scope));
    int author_count = site_rows_count_authors(site->store, scope);
    g_autofree char *authors = phrase_count(author_count, "author");
    gboolean one_day = g_str_equal(first, last);
    return g_strconcat(overview, author_count ? " by " : "", author_count ? authors : "",
                       one_day ? ", on " : ", from ", first, one_day ? NULL : " to ", last, NULL);
}

static void put_incidents(cJSON *model, const Site *site, const char *id)
{
    g_autoptr(GPtrArray) incidents =
        site_pages_incidents_of(site->store, id, INCIDENTS_LISTED, site->clock.as_of);
    cJSON *list = json_put_array(model, "incidents");
    EACH (const PastIncident, incident, incidents) {
        cJSON *row =
            links_append(list, incident->culprit ? phrase_pull_name(incident->culprit) : NULL,
                         site_path_incident(incident->id));
        json_take_text(row, "date", parts_date(site, incident->first));
        json_put_text(row, "verdict", verdict_names[incident->verdict]);
        json_put_text(row, "state", verdict_state_names[incident->state]);
        json_put_text(row, "state_label", phrase_state(incident->state));
        json_take_text(row, "extent", phrase_count(incident->builders, "builder"));
    }
}

static void put_latest(cJSON *model, const Site *site, const SiteRow *row)
{
    g_autoptr(Report) report = reports_get(site->store, row->serial);
    const Cause *cause = report ? report_cause(report, row->cause->id) : NULL;
    parts_put_cause(model, row->cause);
    json_take_text(model, "proof", cause ? list_join(cause->excerpt, "\n") : NULL);
    json_put_text(model, "reproduce", cause ? cause->reproduce : NULL);
    json_put_text(model, "log_url", report ? report->log_url : NULL);
    json_take_text(model, "latest_href", parts_row_href(site, row));
}

static void put_figures(cJSON *model, const Site *site, RowScope scope)
{
    json_take_text(model, "extent", extent_of(site, scope));
    g_autoptr(GPtrArray) builders = site_rows_by_builder(site->store, scope);
    cJSON *rows = json_put_array(model, "builders");
    for (guint i = 0; i < MIN(builders->len, BUILDERS_LISTED); i++)
        parts_append_builder(rows, builders->pdata[i]);
    json_put_number(model, "more_builders", builders->len - MIN(builders->len, BUILDERS_LISTED));
}

static void put_builds(cJSON *model, const Site *site, const GPtrArray *rows)
{
    cJSON *builds = json_put_array(model, "latest");
    for (guint i = 0; i < MIN(rows->len, BUILDS_LISTED); i++) {
        const SiteRow *row = rows->pdata[i];
        cJSON *build = json_append_object(builds);
        json_take_text(build, "date", parts_date(site, row->time));
        json_put_text(build, "builder", row->builder);
        json_put_text(build, "url", row->url);
        json_take_text(build, "label", phrase_pull_name(row->pull));
        json_put_text(build, "pr_url", row->pr_url);
    }
}

/* Puts `text` between backticks that nothing in it can close. */
static char *marked_as_code(const char *text, gsize shortest, const char *padding)
{
    gsize length = shortest;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        length = MAX(length, strspn(at, "`") + 1);
    g_autofree char *mark = g_strnfill(length, '`');
    return g_strconcat(mark, length > 1 ? padding : "", text, length > 1 ? padding : "", mark,
                       NULL);
}

static void put_block(cJSON *object, const char *key, const char *from)
{
    const char *text = json_text(object, from);
    json_take_text(object, key, text ? marked_as_code(text, SHORTEST_FENCE, "\n") : NULL);
}

/* Outside code, GitHub takes "@main" for a person to notify and "#1" for an issue. */
static void put_code(cJSON *object, const char *key, const char *from, gboolean in_table)
{
    g_autoptr(GString) text = g_string_new(json_text(object, from));
    if (in_table)
        g_string_replace(text, "|", "\\|", 0);
    json_take_text(object, key, marked_as_code(text->str, 1, " "));
}

/* Sets "bug_report" to Markdown for an issue, from the rest of the model and from `rows`. */
static gboolean put_bug_report(cJSON *model, const Site *site, const char *heading,
                               const GPtrArray *rows, GError **error)
{
    put_builds(model, site, rows);
    json_put_text(model, "heading", heading);
    privacy_mask(model); /* Markdown's escapes would hide an address from a later masking */
    put_block(model, "proof_block", "proof");
    put_block(model, "reproduce_block", "reproduce");
    put_code(model, "heading_code", "heading", FALSE);
    cJSON *row;
    cJSON_ArrayForEach (row, cJSON_GetObjectItemCaseSensitive(model, "builders"))
        put_code(row, "label_code", "label", TRUE);
    cJSON_ArrayForEach (row, cJSON_GetObjectItemCaseSensitive(model, "latest"))
        put_code(row, "builder_code", "builder", FALSE);
    g_autofree char *text =
        templates_render(site->context->templates, "site/bug-report.md", model, error);
    json_put_text(model, "bug_report", text);
    return text != NULL;
}

/* Better rules may have split the reports that had the id, so there can be several ways on. */
static cJSON *links_from_former_id(const Site *site, const char *id)
{
    cJSON *links = cJSON_CreateArray();
    g_autoptr(GPtrArray) causes = site_pages_renamed_causes(site->store, id);
    EACH (const Cause, cause, causes)
        links_append(links, phrase_cause(cause), site_path_failure(cause->id));
    return links;
}

gboolean failure_page_write(Site *site, const char *id, GError **error)
{
    g_autofree char *path = site_path_failure(id);
    gint64 flake_since = site_pages_flake_since(site->store, id);
    RowScope scope = ROW_SCOPE(flake_since ? ROWS_OF_FLAKE : ROWS_OF_CAUSE, id);
    g_autoptr(GPtrArray) rows = parts_newest(site, scope);
    if (!rows->len)
        return page_write_forward(site, path, "This failure has a new page",
                                  links_from_former_id(site, id), error);

    g_autoptr(cJSON) model = cJSON_CreateObject();
    g_autofree char *query = parts_query("id", id);
    g_autofree char *heading = phrase_cause(((const SiteRow *)rows->pdata[0])->cause);
    json_put_text(model, "id", id);
    json_put_flag(model, "is_flake", flake_since != 0);
    json_take_text(model, "page_url", links_site_url(site->context->config, g_strdup(path)));
    put_latest(model, site, rows->pdata[0]);
    /* A flake's figures are those of its card. */
    put_figures(model, site,
                flake_since ? parts_within(scope, (Window){flake_since, WINDOW_NO_END, FALSE})
                            : parts_last_days(site, scope, PARTS_RECENT_DAYS));
    put_incidents(model, site, id);
    parts_put_rows(model, site, rows, query);
    chart_put(model, site, scope, path, query);
    return put_bug_report(model, site, heading, rows, error) &&
           page_write(site, &(Page){path, "failure.html", heading, "in_flaky"},
                      g_steal_pointer(&model), error);
}
