#include "site/parts.h"

#include "base/list.h"
#include "base/moment.h"
#include "model/site_path.h"
#include "view/phrase.h"

#define ROWS_SHOWN 300
#define BUILDERS_NAMED 2

/* Takes `anchor`. */
static char *href_of(const Site *site, const Report *report, char *anchor)
{
    g_autofree char *name = anchor;
    g_autofree char *page =
        report->pr ? site_path_pull(report->pr) : site_path_no_pull(report->time, site->zone);
    return g_strconcat(page, "#", name, NULL);
}

char *parts_failure_href(const Site *site, const Report *report)
{
    return href_of(site, report, g_strdup(report_main_cause(report)->id));
}

char *parts_report_href(const Site *site, const Report *report)
{
    return href_of(site, report, site_path_anchor(report->builder, report->number));
}

char *parts_history_href(const Site *site, const Cause *cause)
{
    return g_hash_table_contains(site->histories, cause->id) ? site_path_failure(cause->id) : NULL;
}

char *parts_label(const Report *report)
{
    return report->pr ? g_strdup_printf("#%d", report->pr) : g_strdup("no PR");
}

char *parts_date(const Site *site, gint64 moment)
{
    return moment_format(moment, site->zone, "%-d %b %Y");
}

guint parts_count(const GPtrArray *entries, GroupKey key_of)
{
    g_autoptr(GPtrArray) groups = selection_groups(entries, key_of);
    return groups->len;
}

static guint count_prs(const GPtrArray *entries)
{
    return parts_count(entries, selection_by_pull);
}

char *parts_names(const GPtrArray *entries, GroupKey key_of, guint most)
{
    g_autoptr(GPtrArray) groups = selection_rank(entries, key_of, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (const Group, group, groups)
        g_ptr_array_add(names, group->key);
    return phrase_some(names, most);
}

char *parts_overview(const GPtrArray *entries)
{
    guint pr_count = count_prs(entries);
    g_autofree char *builds = phrase_count(entries->len, "failed build");
    g_autofree char *builders = phrase_count(parts_count(entries, selection_by_builder), "builder");
    g_autofree char *prs = phrase_count(pr_count, "PR");
    return g_strconcat(builds, " on ", builders, pr_count ? " and " : NULL, prs, NULL);
}

cJSON *parts_append_link(cJSON *links, char *label, char *href)
{
    gboolean first = links->child == NULL;
    cJSON *link = json_append_object(links);
    json_take_text(link, "label", label);
    json_take_text(link, "href", href);
    json_put_flag(link, "first", first);
    return link;
}

static int count_verdict(const GPtrArray *entries, Verdict verdict)
{
    int count = 0;
    EACH (const Entry, entry, entries)
        count += entry->failure->verdict == verdict;
    return count;
}

void parts_put_verdicts(cJSON *object, const GPtrArray *entries)
{
    json_put_number(object, "reports", entries->len);
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_put_number(object, verdict_names[verdict], count_verdict(entries, verdict));
}

void parts_put_health(cJSON *object, const Site *site, const GPtrArray *entries)
{
    g_autoptr(GPtrArray) reports = selection_reports(entries);
    json_take_text(object, "health",
                   phrase_sentence(phrase_health(&(TimeFormat){site->zone, NULL}, reports)));
    json_put_flag(object, "red", failure_health(reports).red > 0);
}

void parts_put_cause(cJSON *object, const Site *site, const Cause *cause)
{
    json_put_text(object, "test", cause->test);
    json_take_text(object, "place", phrase_place(cause));
    json_put_text(object, "summary", cause->summary);
    json_put_text(object, "kind_label", phrase_kind(cause->kind));
    json_take_text(object, "history_href", parts_history_href(site, cause));
}

static void append_row(cJSON *rows, const Site *site, const Entry *entry)
{
    const Report *report = entry->report;
    const Pull *pull = entry->failure->pull;
    cJSON *row = json_append_object(rows);
    json_take_text(row, "day", selection_by_day(entry));
    json_take_text(row, "clock", moment_format(report->time, site->zone, "%H:%M"));
    json_take_text(row, "label", parts_label(report));
    json_put_text(row, "title", pull->title);
    json_take_text(row, "href", parts_report_href(site, report));
    json_put_text(row, "builder", report->builder);
    json_take_text(row, "builder_href", site_path_builder(report->builder));
    json_put_text(row, "verdict", verdict_names[entry->failure->verdict]);
    json_put_text(row, "resolution",
                  pull->resolved_by ? verdict_resolution_names[pull->resolution] : NULL);
    parts_put_cause(row, site, report_main_cause(report));
}

void parts_put_rows(cJSON *model, const Site *site, const GPtrArray *entries)
{
    cJSON *rows = json_put_array(model, "rows");
    guint older = entries->len - MIN(entries->len, ROWS_SHOWN);
    for (guint i = entries->len; i-- > older;)
        append_row(rows, site, entries->pdata[i]);
    json_put_number(model, "older", older);
}

static guint count_noise(const GPtrArray *entries)
{
    return count_verdict(entries, VERDICT_RECURRING) + count_verdict(entries, VERDICT_MACHINE);
}

void parts_put_builders(cJSON *model, const Site *site, const GPtrArray *entries, guint most)
{
    g_autoptr(GPtrArray) groups = selection_rank(entries, selection_by_builder, count_noise);
    cJSON *rows = json_put_array(model, "builders");
    for (guint i = 0; i < MIN(groups->len, most); i++) {
        const Group *group = groups->pdata[i];
        cJSON *row = parts_append_link(rows, g_strdup(group->key), site_path_builder(group->key));
        guint reports = group->entries->len;
        parts_put_verdicts(row, group->entries);
        json_put_number(row, "noise_percent",
                        (100 * (gint64)group->weight + reports / 2) / reports);
        parts_put_health(row, site, group->entries);
    }
    json_put_number(model, "more_builders", groups->len - MIN(groups->len, most));
}

static char *by_recurring_id(const Entry *entry)
{
    return entry->failure->verdict == VERDICT_RECURRING ? selection_by_id(entry) : NULL;
}

static void append_flake(cJSON *rows, const Site *site, const Group *flake)
{
    const Report *latest = selection_last(flake->entries)->report;
    cJSON *row = json_append_object(rows);
    parts_put_cause(row, site, report_main_cause(latest));
    json_take_text(row, "builder_names",
                   parts_names(flake->entries, selection_by_builder, BUILDERS_NAMED));
    json_put_number(row, "prs", flake->weight);
    json_take_text(row, "last_seen", parts_date(site, latest->time));
}

void parts_put_flakes(cJSON *model, const Site *site, const GPtrArray *entries, guint most)
{
    g_autoptr(GPtrArray) flakes = selection_rank(entries, by_recurring_id, count_prs);
    cJSON *rows = json_put_array(model, "flakes");
    for (guint i = 0; i < MIN(flakes->len, most); i++)
        append_flake(rows, site, flakes->pdata[i]);
    json_put_flag(model, "has_flakes", rows->child != NULL);
}
