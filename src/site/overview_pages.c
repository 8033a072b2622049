#include "site/overview_pages.h"

#include "base/list.h"
#include "base/moment.h"
#include "model/site_path.h"
#include "site/chart.h"
#include "site/feed.h"
#include "view/headline.h"
#include "view/phrase.h"
#include "view/sections.h"

#define OPEN_DAYS 7
#define RANKING_DAYS 30
#define RANKING_ROWS 8
#define WORKERS_NAMED 4
#define SITE_FEED_ITEMS 100
#define BUILDER_FEED_ITEMS 20

static const GPtrArray *entries_at(const GPtrArray *groups, guint index)
{
    return ((const Group *)groups->pdata[index])->entries;
}

static gint64 time_at(const GPtrArray *groups, guint index)
{
    return entries_first(entries_at(groups, index))->report->time;
}

static void put_day_link(cJSON *link, const Site *site, gint64 time)
{
    json_take_text(link, "label", moment_format(time, site->zone, "%a %-d %b"));
    json_take_text(link, "href", site_path_day(time, site->zone));
}

static gboolean write_day(Site *site, const GPtrArray *days, guint index, GError **error)
{
    const GPtrArray *entries = entries_at(days, index);
    gint64 time = time_at(days, index);
    Window window = {moment_on_day(time, site->zone, 0, 0), moment_on_day(time, site->zone, 1, 0),
                     FALSE};
    cJSON *model = cJSON_CreateObject();
    json_take_text(model, "overview", parts_overview(entries));
    if (index > 0)
        put_day_link(json_put_object(model, "previous"), site, time_at(days, index - 1));
    if (index + 1 < days->len)
        put_day_link(json_put_object(model, "next"), site, time_at(days, index + 1));
    g_autoptr(Digest) digest = entries_digest(site->digest->analysis, entries, &window);
    g_autoptr(Outline) outline = outline_new(digest, NULL, NULL);
    View view = page_view(site, digest, outline);
    sections_put(model, &view, &ROOM_FOR_ALL);
    g_autofree char *path = site_path_day(time, site->zone);
    g_autofree char *heading = moment_format(time, site->zone, "%A %-d %B %Y");
    return page_write(site, &(Page){.path = path, "day.html", heading, "in_days"}, model, error);
}

static void append_month(cJSON *months, Site *site, const GPtrArray *entries)
{
    cJSON *month = json_append_object(months);
    json_take_text(month, "name",
                   moment_format(entries_first(entries)->report->time, site->zone, "%B %Y"));
    cJSON *rows = json_put_array(month, "days");
    g_autoptr(GPtrArray) days = entries_groups(entries, entries_by_day);
    for (guint i = days->len; i-- > 0;) {
        cJSON *row = json_append_object(rows);
        put_day_link(row, site, time_at(days, i));
        parts_put_verdicts(row, entries_at(days, i));
    }
}

gboolean overview_pages_write_days(Site *site, GError **error)
{
    g_autoptr(GPtrArray) days = entries_groups(site->entries, entries_by_day);
    for (guint i = 0; i < days->len; i++)
        if (!write_day(site, days, i, error))
            return FALSE;
    cJSON *model = cJSON_CreateObject();
    cJSON *list = json_put_array(model, "months");
    g_autoptr(GPtrArray) months = entries_groups(site->entries, entries_by_month);
    for (guint i = months->len; i-- > 0;)
        append_month(list, site, entries_at(months, i));
    return page_write(site, &(Page){.path = "days.html", "days.html", "Days", "in_days"}, model,
                      error);
}

static char *by_worker(const Entry *entry)
{
    return g_strdup(entry->report->worker);
}

static gboolean write_builder(Site *site, const char *name, const GPtrArray *entries,
                              GError **error)
{
    g_autofree char *path = site_path_builder(name);
    g_autofree char *feed = site_path_builder_feed(name);
    if (!feed_write(site, feed, path, name, entries, BUILDER_FEED_ITEMS, error))
        return FALSE;

    cJSON *model = cJSON_CreateObject();
    json_put_text(model, "feed_href", feed);
    json_take_text(model, "builds", phrase_count(entries->len, "failed build"));
    json_take_text(model, "since", parts_date(site, entries_first(entries)->report->time));
    json_take_text(model, "workers", parts_names(entries, by_worker, WORKERS_NAMED));
    parts_put_health(model, site, entries);
    parts_put_flakes(model, site, entries, RANKING_ROWS);
    parts_put_rows(model, site, entries);
    chart_put(model, entries);
    return page_write(site, &(Page){.path = path, "builder.html", name, "in_builders"}, model,
                      error);
}

gboolean overview_pages_write_builders(Site *site, GError **error)
{
    g_autoptr(GPtrArray) builders = entries_groups(site->entries, entries_by_builder);
    EACH (const Group, builder, builders)
        if (!write_builder(site, builder->key, builder->entries, error))
            return FALSE;
    cJSON *model = cJSON_CreateObject();
    parts_put_builders(model, site, site->entries, G_MAXUINT);
    return page_write(site,
                      &(Page){.path = "builders.html", "builders.html", "Builders", "in_builders"},
                      model, error);
}

static Choice choose_open(G_GNUC_UNUSED const Report *report, const Failure *failure,
                          G_GNUC_UNUSED gconstpointer data)
{
    const Incident *incident = failure_incident(failure);
    return incident_is_breakage(incident) && incident->state == STATE_OPEN ? CHOICE_TAKE
                                                                           : CHOICE_SKIP;
}

static Choice choose_red(G_GNUC_UNUSED const Report *report, const Failure *failure,
                         G_GNUC_UNUSED gconstpointer data)
{
    const Incident *incident = failure_incident(failure);
    return incident_is_breakage(incident) && incident->health.red ? CHOICE_TAKE : CHOICE_SKIP;
}

static int compare_newest_first(gconstpointer a, gconstpointer b)
{
    return COMPARE(outline_lead(b)->first, outline_lead(a)->first);
}

/* Every open breakage, and the closed ones that are still red. */
static void put_open(cJSON *model, const Site *site)
{
    const Digest *all = site->digest;
    g_autoptr(Digest) open =
        digest_choose(all->analysis, all->failures, &WINDOW_ALL, choose_open, NULL);
    g_autoptr(Digest) red =
        digest_choose(all->analysis, all->failures, &WINDOW_ALL, choose_red, NULL);
    g_autoptr(Outline) outline = outline_new(open, red, NULL);
    View view = page_view(site, open, outline);
    view.only_open = TRUE;
    g_autofree char *headline = headline_of(&view);
    *headline = g_ascii_toupper(*headline);
    json_put_text(model, "headline", headline);
    list_sort(outline->topics, compare_newest_first);
    sections_put(model, &view, &ROOM_FOR_ALL);
}

/* The figures end with the day of the newest report: the pages do not depend on the clock. */
static void put_present(cJSON *model, const Site *site)
{
    g_autoptr(GPtrArray) week = entries_last_days(site->entries, OPEN_DAYS);
    g_autoptr(GPtrArray) month = entries_last_days(site->entries, RANKING_DAYS);
    gint64 newest = entries_last(site->entries)->report->time;
    json_take_text(model, "newest", moment_format(newest, site->zone, "%a %-d %b %Y, %H:%M %Z"));
    json_take_text(model, "newest_href", site_path_day(newest, site->zone));
    json_take_text(model, "overview", parts_overview(week));
    json_put_number(model, "open_days", OPEN_DAYS);
    json_put_number(model, "ranking_days", RANKING_DAYS);
    put_open(model, site);
    parts_put_flakes(model, site, month, RANKING_ROWS);
    parts_put_builders(model, site, month, RANKING_ROWS);
    chart_put(model, site->entries);
}

gboolean overview_pages_write_front(Site *site, GError **error)
{
    cJSON *flakes = cJSON_CreateObject();
    parts_put_flakes(flakes, site, site->entries, G_MAXUINT);
    if (!page_write(site, &(Page){.path = "flaky.html", "flaky.html", "Flaky tests", "in_flaky"},
                    flakes, error) ||
        !feed_write(site, "feed.xml", SITE_FRONT_PAGE, "Failures", site->entries, SITE_FEED_ITEMS,
                    error))
        return FALSE;

    cJSON *front = cJSON_CreateObject();
    if (site->entries->len)
        put_present(front, site);
    return page_write(site,
                      &(Page){.path = SITE_FRONT_PAGE, "index.html", "Build failures", "in_front"},
                      front, error);
}
