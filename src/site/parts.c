#include "site/parts.h"

#include "base/list.h"
#include "base/moment.h"
#include "model/site_path.h"
#include "view/phrase.h"

#define ROWS_SHOWN 300
#define BUILDERS_NAMED 2

char *parts_date(const Site *site, gint64 moment)
{
    return moment_format(moment, site->zone, "%-d %b %Y");
}

guint parts_count(const GPtrArray *entries, GroupKey key_of)
{
    g_autoptr(GPtrArray) groups = entries_groups(entries, key_of);
    return groups->len;
}

static guint count_prs(const GPtrArray *entries)
{
    return parts_count(entries, entries_by_pull);
}

char *parts_names(const GPtrArray *entries, GroupKey key_of, guint most)
{
    g_autoptr(GPtrArray) groups = entries_rank(entries, key_of, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (const Group, group, groups)
        g_ptr_array_add(names, group->key);
    return phrase_some(names, most);
}

char *parts_overview(const GPtrArray *entries)
{
    guint pr_count = count_prs(entries);
    g_autofree char *builds = phrase_count(entries->len, "failed build");
    g_autofree char *builders = phrase_count(parts_count(entries, entries_by_builder), "builder");
    g_autofree char *prs = phrase_count(pr_count, "PR");
    return g_strconcat(builds, " on ", builders, pr_count ? " and " : NULL, prs, NULL);
}

void parts_put_verdicts(cJSON *object, const GPtrArray *entries)
{
    Counts counts = entries_count(entries);
    json_put_counts(object, &counts);
}

void parts_put_health(cJSON *object, const Site *site, const GPtrArray *entries)
{
    g_autoptr(GPtrArray) reports = entries_reports(entries);
    json_take_text(object, "health", phrase_sentence(phrase_health(&site->clock, reports)));
    json_put_flag(object, "red", incident_health(reports).red > 0);
}

static void append_row(cJSON *rows, const Site *site, const Entry *entry)
{
    const Report *report = entry->report;
    const Pull *pull = entry->failure->pull;
    cJSON *row = json_append_object(rows);
    json_take_text(row, "day", entries_by_day(entry));
    json_take_text(row, "clock", moment_format(report->time, site->zone, "%H:%M"));
    json_take_text(row, "label", phrase_pull(pull));
    json_put_text(row, "title", pull->title);
    json_take_text(row, "href", links_report_href(report, site->zone));
    json_put_text(row, "builder", report->builder);
    json_take_text(row, "builder_href", site_path_builder(report->builder));
    json_put_text(row, "verdict", verdict_names[entry->verdict]);
    json_put_text(row, "resolution",
                  pull->outcome.resolved_by ? verdict_resolution_names[pull->outcome.resolution]
                                            : NULL);
    links_put_cause(row, site->pages, entry->cause);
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
    Counts counts = entries_count(entries);
    return digest_noise(&counts);
}

void parts_put_builders(cJSON *model, const Site *site, const GPtrArray *entries, guint most)
{
    g_autoptr(GPtrArray) groups = entries_rank(entries, entries_by_builder, count_noise);
    cJSON *rows = json_put_array(model, "builders");
    for (guint i = 0; i < MIN(groups->len, most); i++) {
        const Group *group = groups->pdata[i];
        cJSON *row = links_append(rows, g_strdup(group->key), site_path_builder(group->key));

        parts_put_verdicts(row, group->entries);

        parts_put_health(row, site, group->entries);
    }
    json_put_number(model, "more_builders", groups->len - MIN(groups->len, most));
}

static char *by_recurring_id(const Entry *entry)
{
    return entry->verdict == VERDICT_RECURRING ? entries_by_id(entry) : NULL;
}

static void append_flake(cJSON *rows, const Site *site, const Group *flake)
{
    const Entry *latest = entries_last(flake->entries);
    cJSON *row = json_append_object(rows);
    links_put_cause(row, site->pages, latest->cause);
    json_take_text(row, "builder_names",
                   parts_names(flake->entries, entries_by_builder, BUILDERS_NAMED));
    json_put_number(row, "prs", flake->weight);
    json_take_text(row, "last_seen", parts_date(site, latest->report->time));
}

void parts_put_flakes(cJSON *model, const Site *site, const GPtrArray *entries, guint most)
{
    g_autoptr(GPtrArray) causes = entries_with_flakes(entries);
    g_autoptr(GPtrArray) flakes = entries_rank(causes, by_recurring_id, count_prs);
    cJSON *rows = json_put_array(model, "flakes");
    for (guint i = 0; i < MIN(flakes->len, most); i++)
        append_flake(rows, site, flakes->pdata[i]);
    json_put_flag(model, "has_flakes", rows->child != NULL);
}
