#include "site/parts.h"

#include "base/list.h"
#include "model/address.h"
#include "model/site_path.h"

#include <stdlib.h>
#include <string.h>

#define BUILDERS_NAMED 2

char *parts_date(const Site *site, gint64 moment)
{
    return moment_format(moment, site->zone, "%-d %b %Y");
}

/* It holds `moment` even at the calendar's edge, so that a walk from span to span ends. */
static Window days_around(const Site *site, gint64 moment, int from, int to)
{
    return (Window){MIN(moment_on_day(moment, site->zone, from, 0), moment),
                    MAX(moment_on_day(moment, site->zone, to, 0), moment + 1), FALSE};
}

Window parts_day(const Site *site, gint64 moment)
{
    return days_around(site, moment, 0, 1);
}

Window parts_month(const Site *site, gint64 moment)
{
    g_autoptr(GDateTime) local = moment_local(moment, site->zone);
    int to_first = 1 - g_date_time_get_day_of_month(local);
    int days = g_date_get_days_in_month(g_date_time_get_month(local), g_date_time_get_year(local));
    return days_around(site, moment, to_first, to_first + days);
}

RowScope parts_within(RowScope scope, Window span)
{
    return (RowScope){scope.kind, scope.name, span.since, span.until};
}

gint64 parts_first_report(const Site *site, Window span)
{
    return site_rows_first_time(site->store, parts_within(ALL_ROWS, span));
}

RowScope parts_last_days(const Site *site, RowScope scope, int days)
{
    return parts_within(scope,
                        days_around(site, site_rows_last_time(site->store, scope), 1 - days, 1));
}

static Counts count_day(Site *site, RowScope day)
{
    /* The front page and two lists show the same days. */
    gpointer key = GSIZE_TO_POINTER(day.since);
    const Counts *known = day.kind == ROWS_ALL ? g_hash_table_lookup(site->day_counts, key) : NULL;
    if (known)
        return *known;
    Counts counts = site_rows_count(site->store, day);
    if (day.kind == ROWS_ALL)
        g_hash_table_insert(site->day_counts, key, g_memdup2(&counts, sizeof counts));
    return counts;
}

GArray *parts_count_days(Site *site, RowScope scope)
{
    GArray *days = g_array_new(FALSE, FALSE, sizeof(DayCounts));
    for (gint64 time; (time = site_rows_first_time(site->store, scope));) {
        Window day = parts_day(site, time);
        g_array_append_vals(days,
                            &(DayCounts){day.since, count_day(site, parts_within(scope, day))}, 1);
        scope.since = day.until;
    }
    return days;
}

void parts_put_counts(cJSON *object, const Counts *counts)
{
    json_put_counts(object, counts);
    json_put_number(object, "noise", digest_noise(counts));
}

char *parts_overview(const Site *site, RowScope scope)
{
    RowTotals totals = site_rows_totals(site->store, scope);
    g_autofree char *builds = phrase_count(totals.reports, "failed build");
    g_autofree char *builders = phrase_count(totals.builders, "builder");
    g_autofree char *prs = phrase_count(totals.prs, "PR");
    return g_strconcat(builds, " on ", builders, totals.prs ? " and " : NULL, prs, NULL);
}

void parts_put_cause(cJSON *object, const Cause *cause)
{
    json_put_text(object, "test", cause->test);
    json_take_text(object, "place", phrase_place(cause));
    json_put_text(object, "summary", cause->summary);
    json_put_text(object, "kind_label", phrase_kind(cause));
    json_take_text(object, "history_href", site_path_failure(cause->id));
}

char *parts_pull_href(const char *name)
{
    const char *hash = strchr(name, '#');
    if (!hash)
        return NULL;
    g_autofree char *repository = hash > name ? g_strndup(name, hash - name) : NULL;
    return site_path_pull(
        &(Pull){.repository = repository, .number = (int)strtol(hash + 1, NULL, 10)});
}

char *parts_row_href(const Site *site, const SiteRow *row)
{
    g_autofree char *page = parts_pull_href(row->pull);
    if (!page)
        page = site_path_no_pull(row->time, site->zone);
    g_autofree char *anchor = site_path_anchor(row->builder, row->number);
    return g_strconcat(page, "#", anchor, NULL);
}

GPtrArray *parts_newest(const Site *site, RowScope scope)
{
    return site_rows_newest(site->store, scope, VERDICT_LIKELY, PARTS_ROWS + 1, site->clock.as_of);
}

static void append_row(cJSON *list, const Site *site, const SiteRow *row)
{
    const char *last_day = list->child ? json_text(list->child->prev, "day") : NULL;
    cJSON *item = json_append_object(list);
    g_autofree char *day = moment_format(row->time, site->zone, "%Y-%m-%d %H:%M");
    char *space = strrchr(day, ' ');
    *space = '\0';
    json_put_text(item, "day", day);
    json_put_text(item, "clock", space + 1);
    json_put_flag(item, "starts_day", g_strcmp0(day, last_day) != 0);
    json_take_text(item, "label", phrase_pull_name(row->pull));
    json_put_text(item, "title", row->title);
    json_take_text(item, "href", parts_row_href(site, row));
    json_put_text(item, "builder", row->builder);
    json_take_text(item, "builder_href", site_path_builder(row->builder));
    json_put_text(item, "verdict", verdict_names[row->verdict]);
    json_take_text(item, "incident_href", site_path_incident(row->incident));
    /* A flake's state changes with its newest hit, for which no other list is written again. */
    gboolean is_breakage = row->verdict < VERDICT_RECURRING;
    json_put_text(item, "state", is_breakage ? verdict_state_names[row->state] : NULL);
    json_put_text(item, "state_label", is_breakage ? phrase_state(row->state) : NULL);
    parts_put_cause(item, row->cause);
}

cJSON *parts_put_rows(cJSON *model, const Site *site, const GPtrArray *rows, const char *query)
{
    cJSON *list = json_put_array(model, "rows");
    for (guint i = 0; i < MIN(rows->len, PARTS_ROWS); i++)
        append_row(list, site, rows->pdata[i]);
    json_put_flag(model, "older", rows->len > PARTS_ROWS);
    json_take_text(model, "older_href", parts_search_href(query));
    return list;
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

cJSON *parts_append_builder(cJSON *rows, const BuilderCounts *builder)
{
    cJSON *row = links_append(rows, g_strdup(builder->name), site_path_builder(builder->name));
    parts_put_counts(row, &builder->counts);
    return row;
}

void parts_put_flakes(cJSON *model, const Site *site, const GPtrArray *flakes, guint most)
{
    cJSON *rows = json_put_array(model, "flakes");
    for (guint i = 0; i < MIN(flakes->len, most); i++) {
        const FlakeRank *flake = flakes->pdata[i];
        cJSON *row = json_append_object(rows);
        parts_put_cause(row, flake->cause);
        json_take_text(row, "builder_names", phrase_some(flake->builders, BUILDERS_NAMED));
        json_put_text(row, "ended", flake->ended ? phrase_state(flake->ended) : NULL);
        json_put_number(row, "prs", flake->prs);
        json_put_number(row, "reports", flake->reports);
        json_take_text(row, "last_seen", parts_date(site, flake->last));
    }
    json_put_flag(model, "has_flakes", rows->child != NULL);
}
