#include "site/parts.h"

#include "base/list.h"
#include "base/moment.h"
#include "model/address.h"
#include "model/site_path.h"

#define BUILDERS_NAMED 2

char *parts_date(const Site *site, gint64 moment)
{
    return moment_format(moment, site->zone, "%-d %b %Y");
}

Window parts_month(const Site *site, gint64 moment)
{
    g_autoptr(GDateTime) local = moment_local(moment, site->zone);
    int to_first = 1 - g_date_time_get_day_of_month(local);
    int days = g_date_get_days_in_month(g_date_time_get_month(local), g_date_time_get_year(local));
    return (Window){moment_on_day(moment, site->zone, to_first, 0),
                    moment_on_day(moment, site->zone, to_first + days, 0), FALSE};
}

static guint count_prs(const GPtrArray *entries)
{
    return groups_count(entries, groups_by_pull);
}

static char *overview_of(gint64 reports, gint64 builder_count, gint64 pr_count)
{
    g_autofree char *builds = phrase_count(reports, "failed build");
    g_autofree char *builders = phrase_count(builder_count, "builder");
    g_autofree char *prs = phrase_count(pr_count, "PR");
    return g_strconcat(builds, " on ", builders, pr_count ? " and " : NULL, prs, NULL);
}

char *parts_overview(const GPtrArray *entries)
{
    return overview_of(entries->len, groups_count(entries, groups_by_builder), count_prs(entries));
}

char *parts_digest_overview(const Digest *digest)
{
    return overview_of(digest->reports, digest->builders->len, digest->prs);
}

char *parts_names(const GPtrArray *entries, GroupKey key_of, guint most)
{
    g_autoptr(GPtrArray) groups = groups_rank(entries, key_of, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (const Group, group, groups)
        g_ptr_array_add(names, group->key);
    return phrase_some(names, most);
}

void parts_put_verdicts(cJSON *object, const GPtrArray *entries)
{
    Counts counts = groups_verdicts(entries);
    json_put_counts(object, &counts);
    json_put_number(object, "noise", digest_noise(&counts));
}

void parts_put_health(cJSON *object, const Site *site, const GPtrArray *entries)
{
    g_autoptr(GPtrArray) builders = groups_of(entries, groups_by_builder);
    g_autoptr(GPtrArray) reports = list_new(report_free);
    EACH (const Group, builder, builders) {
        const SiteEntry *latest = groups_last(builder->entries);
        Report *report = report_new();
        report->builder = g_strdup(latest->builder);
        report->recovery = (Recovery){.state = latest->recovery, .time = latest->recovery_time};
        g_ptr_array_add(reports, report);
    }
    json_take_text(object, "health", phrase_sentence(phrase_health(&site->clock, reports)));
    json_put_flag(object, "red", incident_health(reports).red > 0);
}

void parts_put_cause(cJSON *object, const cJSON *details)
{
    indexing_copy(object, details,
                  DETAILS("test", "place", "summary", "kind_label", "history_href"));
}

static cJSON *append_row(cJSON *rows, const Site *site, const SiteEntry *entry)
{
    g_autoptr(cJSON) details = site_entries_details(site->index, entry);
    cJSON *row = json_append_object(rows);
    json_take_text(row, "day", groups_by_day(entry));
    json_take_text(row, "clock", moment_format(entry->time, site->zone, "%H:%M"));
    indexing_copy(row, details, DETAILS("label", "title", "href", "resolution"));
    json_put_text(row, "builder", entry->builder);
    json_take_text(row, "builder_href", site_path_builder(entry->builder));
    json_put_text(row, "verdict", verdict_names[entry->verdict]);
    parts_put_cause(row, details);
    return row;
}

void parts_put_rows(cJSON *model, const Site *site, const GPtrArray *entries, gint64 total,
                    const char *query)
{
    cJSON *rows = json_put_array(model, "rows");
    guint shown = MIN(entries->len, PARTS_ROWS);
    int day = -1;
    for (guint i = 1; i <= shown; i++) {
        const SiteEntry *entry = entries->pdata[entries->len - i];
        json_put_flag(append_row(rows, site, entry), "starts_day", entry->day != day);
        day = entry->day;
    }
    json_put_number(model, "older", total - shown);
    json_take_text(model, "older_href", parts_search_href(query));
}

char *parts_query(const char *field, const char *value)
{
    g_autoptr(GString) escaped = g_string_new(value);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    address_mask(escaped->str); /* a URL's escapes would hide it from the page's masking */
    return g_strdup_printf("%s:\"%s\"", field, escaped->str);
}

char *parts_search_href(const char *query)
{
    g_autofree char *escaped = g_uri_escape_string(query, ":", FALSE);
    return g_strconcat("search.html?list&q=", escaped, NULL);
}

cJSON *parts_builder(const Site *site, const char *name, const GPtrArray *entries)
{
    cJSON *row = cJSON_CreateObject();
    json_put_text(row, "label", name);
    json_take_text(row, "href", site_path_builder(name));
    parts_put_verdicts(row, entries);
    parts_put_health(row, site, entries);
    return row;
}

static void append_marking_first(cJSON *list, cJSON *row)
{
    json_put_flag(row, "first", list->child == NULL);
    cJSON_AddItemToArray(list, row);
}

void parts_put_builders(cJSON *model, const Site *site, const GPtrArray *groups, guint most)
{
    cJSON *rows = json_put_array(model, "builders");
    for (guint i = 0; i < MIN(groups->len, most); i++) {
        const Group *builder = groups->pdata[i];
        append_marking_first(rows, parts_builder(site, builder->key, builder->entries));
    }
    json_put_number(model, "more_builders", groups->len - MIN(groups->len, most));
}

static char *by_recurring_id(const SiteEntry *entry)
{
    return entry->verdict == VERDICT_RECURRING && entry->role != ROLE_FORMER ? g_strdup(entry->id)
                                                                             : NULL;
}

GPtrArray *parts_rank_flakes(const GPtrArray *entries)
{
    return groups_rank(entries, by_recurring_id, count_prs);
}

cJSON *parts_flake(const Site *site, const Group *flake)
{
    const SiteEntry *latest = groups_last(flake->entries);
    g_autoptr(cJSON) details = site_entries_details(site->index, latest);
    cJSON *row = cJSON_CreateObject();
    parts_put_cause(row, details);
    json_take_text(row, "builder_names",
                   parts_names(flake->entries, groups_by_builder, BUILDERS_NAMED));
    json_put_number(row, "prs", flake->weight);
    json_put_number(row, "reports", flake->entries->len);
    json_take_text(row, "last_seen", parts_date(site, latest->time));
    return row;
}

void parts_put_flakes(cJSON *model, const Site *site, const GPtrArray *entries)
{
    g_autoptr(GPtrArray) flakes = parts_rank_flakes(entries);
    cJSON *rows = json_put_array(model, "flakes");
    for (guint i = 0; i < MIN(flakes->len, PARTS_RANKING_ROWS); i++)
        cJSON_AddItemToArray(rows, parts_flake(site, flakes->pdata[i]));
    json_put_flag(model, "has_flakes", rows->child != NULL);
}

static int compare_parts(gconstpointer a, gconstpointer b, gpointer order)
{
    int result = 0;
    for (const char *const *key = order; key && *key && !result; key++)
        result = COMPARE(
            cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(*(cJSON *const *)b, *key)),
            cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(*(cJSON *const *)a, *key)));
    return result;
}

cJSON *parts_put_all(cJSON *model, const char *key, const Site *site, PartKind kind,
                     const char *const *order)
{
    g_autoptr(GPtrArray) keys = site_index_part_keys(site->index, kind, NULL);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    EACH (const char, name, keys) {
        cJSON *part = site_index_part(site->index, kind, name);
        if (part)
            g_ptr_array_add(parts, part);
    }
    g_ptr_array_sort_with_data(parts, compare_parts, (gpointer)order);
    cJSON *list = json_put_array(model, key);
    EACH (cJSON, part, parts)
        append_marking_first(list, part);
    return list;
}
