#include "site/chart.h"

#include "base/list.h"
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

static cJSON *append_bar(cJSON *bars, const Group *day, int column, guint scale)
{
    cJSON *bar = json_append_object(bars);
    json_put_text(bar, "day", day->key);
    json_put_number(bar, "column", column);
    json_put_number(bar, "percent", MAX(100 * (gint64)day->entries->len / scale, 1));
    parts_put_verdicts(bar, day->entries);
    return bar;
}

/* `later` counts the entries from the day's start on. */
static char *href_of(const char *day, guint later, const char *page, const char *query)
{
    if (!page)
        return g_strconcat("day/", day, ".html", NULL);
    g_autofree char *on_day = g_strconcat(query, " day:", day, NULL);
    return later <= PARTS_ROWS ? g_strconcat(page, "#", day, NULL) : parts_search_href(on_day);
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

void chart_put(cJSON *model, const GPtrArray *entries, const char *page, const char *query)
{
    if (entries->len == 0)
        return;
    int last = groups_last(entries)->day;
    int days = CLAMP(last - groups_first(entries)->day + 1, FEWEST_DAYS, CHART_DAYS);
    int first = last - days + 1;
    g_autoptr(GPtrArray) shown = groups_last_days(entries, days);
    g_autoptr(GPtrArray) groups = groups_of(shown, groups_by_day);
    guint most = 0;
    EACH (const Group, day, groups)
        most = MAX(most, day->entries->len);
    guint scale = scale_for(most);

    cJSON *chart = json_put_object(model, "chart");
    put_days(chart, first, last);
    json_put_number(chart, "top", scale);
    json_put_number(chart, "middle", scale / 2);
    parts_put_verdicts(chart, shown);
    cJSON *bars = json_put_array(chart, "bars");
    guint later = shown->len;
    EACH (const Group, day, groups) {
        cJSON *bar = append_bar(bars, day, groups_first(day->entries)->day - first + 1, scale);
        json_take_text(bar, "href", href_of(day->key, later, page, query));
        later -= day->entries->len;
    }
}
