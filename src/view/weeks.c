#include "view/weeks.h"

#include "store/exports.h"
#include "store/reports.h"
#include "view/load_pull.h"

Window weeks_at(const Context *context, gint64 time)
{
    GTimeZone *zone = context->config->digest.timezone;
    g_autoptr(GDateTime) local = moment_local(time, zone);
    int to_monday = 1 - g_date_time_get_day_of_week(local);
    return (Window){moment_on_day(time, zone, to_monday, 0),
                    moment_on_day(time, zone, to_monday + 7, 0), FALSE};
}

gboolean weeks_next(const Context *context, const Window *window, Window *week)
{
    gint64 time = exports_next_time(context->store, MAX(week->until, window->since));
    if (time >= window_end(window) || store_has_failed(context->store))
        return FALSE;
    *week = weeks_at(context, time);
    week->until = MAX(week->until, time + 1); /* at the calendar's edge */
    return TRUE;
}

/* Reading a report and its PR costs a fraction of judging it. */
static gboolean may_match(const Context *context, Evidence *pulls, gint64 serial,
                          const Filter *filter)
{
    g_autoptr(Report) report = reports_get(context->store, serial);
    if (!report || !report->pr) /* only judging tells whose it is */
        return report != NULL;
    const Pull *pull = evidence_pull(pulls, report);
    pull = pull ? pull : load_pull(context, pulls, report->repository, report->pr);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (filter_matches(filter, report, pull, verdict))
            return TRUE;
    return FALSE;
}

GArray *weeks_choose(const Context *context, const Window *window, const Window *week,
                     const Filter *filter)
{
    Window span = {MAX(week->since, window->since), MIN(week->until, window_end(window)), FALSE};
    GArray *serials = exports_candidates(context->store, &span, filter);
    if (!filter || filter_is_empty(filter))
        return serials;
    g_autoptr(Evidence) pulls = evidence_new(window, 0);
    for (guint i = serials->len; i-- > 0;)
        if (!may_match(context, pulls, g_array_index(serials, gint64, i), filter))
            g_array_remove_index_fast(serials, i);
    return serials;
}

LoadRequest weeks_request(const Window *window, const Window *week, const GArray *serials)
{
    /* A flake is known by its past, and the reports of the next days only complete its last hits.
     */
    return (LoadRequest){.query = {*window, .serials = serials}, .horizon = week->until + 2 * DAY};
}
