#include "site/update.h"

#include "base/list.h"
#include "base/progress.h"
#include "base/text.h"
#include "site/author_pages.h"
#include "site/builder_pages.h"
#include "site/day_pages.h"
#include "site/failure_pages.h"
#include "site/front_page.h"
#include "site/pull_pages.h"
#include "site/search.h"
#include "store/queries.h"
#include "store/site_reports.h"

#include <string.h>

/* A segment's name is one of these. The first two are followed by the time at which it begins. */
#define WEEK_SEGMENT "week "
#define MONTH_SEGMENT "month "
#define OPEN_SEGMENT "open"

static Window weeks_at(const Context *context, gint64 time)
{
    GTimeZone *zone = context->config->digest.timezone;
    g_autoptr(GDateTime) local = moment_local(time, zone);
    int to_monday = 1 - g_date_time_get_day_of_week(local);
    return (Window){moment_on_day(time, zone, to_monday, 0),
                    moment_on_day(time, zone, to_monday + 7, 0), FALSE};
}

static gboolean weeks_next(const Context *context, const Window *window, Window *week)
{
    gint64 time = queries_next_time(context->store, MAX(week->until, window->since));
    if (time >= window_end(window) || store_has_failed(context->store))
        return FALSE;
    *week = weeks_at(context, time);
    week->until = MAX(week->until, time + 1); /* at the calendar's edge */
    return TRUE;
}

static void add_segment(GPtrArray *names, const char *kind, Window span)
{
    g_autofree char *name = g_strdup_printf("%s%" G_GINT64_FORMAT, kind, span.since);
    list_add_string_once(names, name);
}

GPtrArray *update_all_segments(const Site *site)
{
    GPtrArray *names = list_new(g_free);
    for (Window week = {0}; weeks_next(site->context, &site->window, &week);) {
        add_segment(names, WEEK_SEGMENT, week);
        add_segment(names, MONTH_SEGMENT, parts_month(site, week.since));
        add_segment(names, MONTH_SEGMENT, parts_month(site, week.until - 1));
    }
    list_add_string_once(names, OPEN_SEGMENT);
    return names;
}

/* Discards what the segment made, and marks the pages that showed it. */
static void begin_segment(Site *site, const char *name)
{
    g_autoptr(GPtrArray) days = site_index_part_keys(site->index, PART_DAY, name);
    EACH (const char, day, days)
        page_mark_stale(site, PAGE_DAY, day);
    g_autoptr(GPtrArray) authors = site_index_part_keys(site->index, PART_OPEN, name);
    EACH (const char, author, authors)
        page_mark_stale(site, PAGE_AUTHOR, author);

    page_begin(site, name, NULL);
}

static gboolean judge_week(Site *site, Window week, GError **error)
{
    g_autoptr(GArray) serials = site_reports_of_week(site->context->store, &week);
    LoadRequest request = {site->window, .serials = serials};
    g_autoptr(Segment) segment = segment_load(site, &request, error);
    if (!segment)
        return FALSE;
    indexing_put_week(site, segment, &week);
    day_pages_prepare(site, segment, &week);
    return pull_pages_write(site, segment, &week, error);
}

static gboolean judge_month(Site *site, Window month, GError **error)
{
    Window span = {MAX(month.since, site->window.since),
                   MIN(month.until, window_end(&site->window)), FALSE};
    g_autoptr(GArray) serials = site_reports_without_pull(site->context->store, &span);
    LoadRequest request = {site->window, .serials = serials};
    g_autoptr(Segment) segment = segment_load(site, &request, error);
    return segment && pull_pages_write_month(site, segment, &month, error);
}

static gboolean judge_segments(Site *site, const GPtrArray *names, GError **error)
{
    if (names->len == 0)
        return TRUE;
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (g_str_equal(name, OPEN_SEGMENT))
            continue;
        gint64 start = g_ascii_strtoll(strchrnul(name, ' '), NULL, 10);
        begin_segment(site, name);
        if (g_str_has_prefix(name, WEEK_SEGMENT)
                ? !judge_week(site, weeks_at(site->context, start), error)
                : !judge_month(site, parts_month(site, start), error))
            return FALSE;
        progress_update("writing the site", i + 1, names->len);
    }
    /* The weeks tell which reports are open, so this follows any of them. */
    begin_segment(site, OPEN_SEGMENT);
    return front_page_judge_open(site, error);
}

static gboolean write_stale_pages(Site *site, GError **error)
{
    static const struct {
        const char *name;
        gboolean (*write)(Site *site, const char *key, GError **error);
    } kinds[PAGE_KIND_COUNT] = {
        [PAGE_DAY] = {"day", day_pages_write},
        [PAGE_FAILURE] = {"failure", failure_pages_write},
        [PAGE_BUILDER] = {"builder", builder_pages_write},
        [PAGE_AUTHOR] = {"author", author_pages_write},
    };
    day_pages_mark_neighbours(site);
    for (PageKind kind = 0; kind < PAGE_KIND_COUNT; kind++) {
        g_autoptr(GList) keys = g_hash_table_get_keys(site->stale[kind]);
        for (const GList *key = keys; key; key = key->next) {
            page_begin(site, kinds[kind].name, key->data);
            if (!kinds[kind].write(site, key->data, error))
                return FALSE;
        }
    }
    return TRUE;
}

static gboolean write_assets(Site *site, GError **error)
{
    static const char *const names[] = {"style.css", "site.js", "search.js"};
    page_begin(site, "assets", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (!page_write(site, &(Page){.path = names[i], names[i]}, cJSON_CreateObject(), error))
            return FALSE;
    return TRUE;
}

static gboolean write_lists(Site *site, GError **error)
{
    page_begin(site, "lists", NULL);
    return pull_pages_write_list(site, error) && day_pages_write_list(site, error) &&
           failure_pages_write_list(site, error) && builder_pages_write_list(site, error) &&
           search_write(site, 0, error) && front_page_prepare(site, error);
}

gboolean update_has_work(const Site *site, const GPtrArray *segments)
{
    return segments->len || g_hash_table_size(site->stale[PAGE_BUILDER]);
}

gboolean update_pages(Site *site, const GPtrArray *segments, GError **error)
{
    /* The pages that readers start from come last, so that their links lead somewhere at once. */
    gboolean written = !update_has_work(site, segments) ||
                       (write_assets(site, error) && judge_segments(site, segments, error) &&
                        write_stale_pages(site, error) && write_lists(site, error));
    progress_end();
    text_replace(&site->owner, g_strdup("front"));
    return written && front_page_write(site, error);
}
