#include "site/chart.h"

#include "base/list.h"
#include "base/moment.h"

#define FEWEST_DAYS 14
#define MOST_DAYS 60

/* The least of 2, 4, 6, 8, 10, 20, 40, 60, ... that holds `most`; its half is whole too. */
static guint scale_for(guint most)
{
    guint step = 2;
    while (most > 5 * step)
        step *= 10;
    return (most + step - 1) / step * step;
}

static void append_bar(cJSON *bars, const Group *day, int column, guint scale)
{
    cJSON *bar = json_append_object(bars);
    json_put_text(bar, "day", day->key);
    json_put_number(bar, "column", column);
    json_put_number(bar, "percent", MAX(100 * (gint64)day->entries->len / scale, 1));
    parts_put_verdicts(bar, day->entries);
}

void chart_put(cJSON *model, const GPtrArray *entries)
{
    if (entries->len == 0)
        return;
    int last = entries_last(entries)->day;
    int days = CLAMP(last - entries_first(entries)->day + 1, FEWEST_DAYS, MOST_DAYS);
    int first = last - days + 1;
    g_autoptr(GPtrArray) shown = entries_last_days(entries, days);
    g_autoptr(GPtrArray) groups = entries_groups(shown, entries_by_day);
    guint most = 0;
    EACH (const Group, day, groups)
        most = MAX(most, day->entries->len);
    guint scale = scale_for(most);

    cJSON *chart = json_put_object(model, "chart");
    json_put_number(chart, "columns", days);
    json_put_number(chart, "top", scale);
    json_put_number(chart, "middle", scale / 2);
    json_take_text(chart, "first_day", moment_format(first * DAY, NULL, "%-d %b"));
    json_take_text(chart, "last_day", moment_format(last * DAY, NULL, "%-d %b %Y"));
    parts_put_verdicts(chart, shown);
    cJSON *bars = json_put_array(chart, "bars");
    EACH (const Group, day, groups)
        append_bar(bars, day, entries_first(day->entries)->day - first + 1, scale);
}
