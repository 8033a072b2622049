#include "site/chart.h"

#include "base/moment.h"

#define FEWEST_DAYS 14
#define DAYS_PER_TICK 7

/* The least of 2, 4, 6, 8, 10, 20, 40, 60, ... that holds `most`; its half is whole too. */
static guint scale_for(guint most)
{
    guint step = 2;
    while (most > 5 * step)
        step *= 10;
    return (most + step - 1) / step * step;
}

/* Counted from 1970. */
static int number_of_day(const Site *site, gint64 moment)
{
    int interval = g_time_zone_find_interval(site->zone, G_TIME_TYPE_UNIVERSAL, moment);
    return (int)((moment + g_time_zone_get_offset(site->zone, interval)) / DAY);
}

static gboolean has_rows_of(const cJSON *model, const char *day)
{
    const cJSON *rows = cJSON_GetObjectItemCaseSensitive(model, "rows");
    return !cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(model, "older")) ||
           g_strcmp0(json_text(rows->child->prev, "day"), day) < 0;
}

static char *href_of(const cJSON *model, const char *day, const char *page, const char *query)
{
    if (!page)
        return g_strconcat("day/", day, ".html", NULL);
    g_autofree char *on_day = g_strconcat(query, " day:", day, NULL);
    return has_rows_of(model, day) ? g_strconcat(page, "#", day, NULL) : parts_search_href(on_day);
}

static void put_days(cJSON *chart, int first, int last)
{
    json_put_number(chart, "columns", last - first + 1);
    json_take_text(chart, "first_day", moment_format(first * DAY, NULL, "%-d %b"));
    json_take_text(chart, "last_day", moment_format(last * DAY, NULL, "%-d %b %Y"));
    cJSON *ticks = json_put_array(chart, "ticks");
    for (int day = last; day > first + 2; day -= DAYS_PER_TICK) {
        cJSON *tick = json_append_object(ticks);
        json_put_number(tick, "column", day - first + 1);
        json_take_text(tick, "label", moment_format(day * DAY, NULL, "%-d %b"));
    }
}

void chart_put(cJSON *model, Site *site, RowScope scope, const char *page, const char *query)
{
    g_autoptr(GArray) counted = parts_count_days(site, parts_last_days(site, scope, CHART_DAYS));
    if (counted->len == 0)
        return;
    const DayCounts *days = &g_array_index(counted, DayCounts, 0), *end = days + counted->len;
    int last = number_of_day(site, end[-1].start);
    int span = last - number_of_day(site, site_rows_first_time(site->store, scope)) + 1;
    int first = last - CLAMP(span, FEWEST_DAYS, CHART_DAYS) + 1;
    Counts total = {0};
    int most = 0;
    for (const DayCounts *day = days; day < end; day++) {
        most = MAX(most, day->counts.reports);
        total.reports += day->counts.reports;
        for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            total.verdicts[verdict] += day->counts.verdicts[verdict];
    }
    guint scale = scale_for(MAX(most, 1));

    cJSON *chart = json_put_object(model, "chart");
    put_days(chart, first, last);
    json_put_number(chart, "top", scale);
    json_put_number(chart, "middle", scale / 2);
    parts_put_counts(chart, &total);
    cJSON *bars = json_put_array(chart, "bars");
    for (const DayCounts *day = days; day < end; day++) {
        cJSON *bar = json_append_object(bars);
        g_autofree char *date = moment_format(day->start, site->zone, "%Y-%m-%d");
        json_put_text(bar, "day", date);
        json_put_number(bar, "column", number_of_day(site, day->start) - first + 1);
        json_put_number(bar, "percent", MAX(100 * (gint64)day->counts.reports / scale, 1));
        json_take_text(bar, "href", href_of(model, date, page, query));
        parts_put_counts(bar, &day->counts);
    }
}
