/* The front page, and the lists whose first rows it shows. */
#include "model/site_path.h"
#include "site/cards.h"
#include "site/chart.h"
#include "site/feed.h"
#include "site/pages.h"
#include "store/queries.h"
#include "view/caveats.h"
#include "view/good.h"

#define OPEN_DAYS (INCIDENT_STALE_AFTER / DAY)
#define FLAKES_LISTED 200
#define SITE_FEED_ITEMS 100
#define SITE_FEED_REPORTS 400
#define TIME_FORMAT "%a %-d %b %Y, %H:%M %Z"

static gboolean write_lists(Site *site, cJSON *builders, const GPtrArray *flakes, GError **error)
{
    g_autoptr(GPtrArray) rows = site_rows_newest(site->store, ALL_ROWS, VERDICT_LIKELY,
                                                 SITE_FEED_REPORTS, site->clock.as_of);
    g_autoptr(cJSON) table = cJSON_CreateObject();
    json_put(table, "builders", cJSON_CreateArrayReference(builders->child));
    json_put_number(table, "ranking_days", PARTS_RECENT_DAYS);
    cJSON *flaky = cJSON_CreateObject();
    parts_put_flakes(flaky, site, flakes, FLAKES_LISTED);
    json_put_number(flaky, "ranking_days", PARTS_RECENT_DAYS);
    return page_write(site, &(Page){"flaky.html", "flaky.html", "Flaky tests", "in_flaky"}, flaky,
                      error) &&
           page_write(site, &(Page){"builders.html", "builders.html", "Builders", "in_builders"},
                      g_steal_pointer(&table), error) &&
           feed_write(site, "feed.xml", SITE_FRONT_PAGE, "Failures", rows, SITE_FEED_ITEMS, error);
}

static void put_rankings(cJSON *model, const Site *site, const cJSON *builders,
                         const GPtrArray *flakes, gint64 since)
{
    json_put_number(model, "ranking_days", PARTS_RECENT_DAYS);
    guint recent = 0;
    while (recent < flakes->len && ((const FlakeRank *)flakes->pdata[recent])->last >= since)
        recent++;
    parts_put_flakes(model, site, flakes, MIN(recent, PARTS_RANKING_ROWS));
    cJSON *rows = json_put_array(model, "builders"), *row = builders->child;
    for (int count = 0; row && count < PARTS_RANKING_ROWS; row = row->next, count++)
        cJSON_AddItemReferenceToArray(rows, row);
}

/* Returns whether there are any. */
static gboolean put_caveats(cJSON *model, const Site *site)
{
    g_autoptr(Selection) selection = selection_new(site->store, &site->window, site->clock.as_of);
    g_ptr_array_unref(selection->builders);
    selection->builders = g_ptr_array_ref(site->builders);
    g_autoptr(GPtrArray) caveats = caveats_load(site->context, &site->window);
    View view = {.digest = &(Digest){.selection = selection},
                 .config = site->context->config,
                 .filter = site->filter,
                 .only_open = TRUE,
                 .caveats = caveats};
    caveats_put(model, &view);
    caveats_put_messages(model, &view);
    return caveats_cast_doubt(&view);
}

/* A script takes good.txt for a SHA, so where there is none, its first word is "none". */
static gboolean put_standing(cJSON *model, Site *site, GError **error)
{
    StatusContext context = page_status_context(site);
    context.clock.names_zone = TRUE;
    cJSON *good = good_new(&context, site->builders);
    json_put(model, "good", good);
    json_take_text(model, "red_builders", builder_status_count(&context, site->builders));
    const char *sha = json_text(good, "commit");
    g_autofree char *text = sha ? g_strconcat(sha, "\n", NULL)
                                : g_strconcat("none\n", json_text(good, "message"), "\n", NULL);
    return page_write_text(site, "good.txt", text, error);
}

gboolean front_page_write(Site *site, gboolean has_news, GError **error)
{
    RowScope recent = parts_last_days(site, ALL_ROWS, PARTS_RECENT_DAYS);
    g_autoptr(cJSON) builders = builder_page_list(site, recent);
    g_autoptr(GPtrArray) flakes = site_pages_flakes(site->store, recent.since, FLAKES_LISTED);
    if (has_news && !write_lists(site, builders, flakes, error))
        return FALSE;

    g_autoptr(cJSON) model = cJSON_CreateObject();
    if (!put_standing(model, site, error))
        return FALSE;
    gint64 checked = queries_last_read(site->store),
           newest = site_rows_last_time(site->store, ALL_ROWS);
    json_take_text(model, "checked",
                   checked ? moment_format(checked, site->zone, TIME_FORMAT) : NULL);
    gboolean has_caveats = put_caveats(model, site);
    if (newest) {
        g_autoptr(GPtrArray) open = site_rows_open_breakages(site->store, NULL, site->clock.as_of);
        cards_put_sections(model, site, open, TRUE);
        if (has_caveats && !open->len)
            json_set_text(model, "headline", "Nothing is known to need attention");
        json_take_text(model, "newest", moment_format(newest, site->zone, TIME_FORMAT));
        json_take_text(model, "newest_href", site_path_day(newest, site->zone));
        json_take_text(model, "overview",
                       parts_overview(site, parts_last_days(site, ALL_ROWS, OPEN_DAYS)));
        json_put_number(model, "open_days", OPEN_DAYS);
        put_rankings(model, site, builders, flakes, recent.since);
        chart_put(model, site, ALL_ROWS, NULL, NULL);
    }
    return page_write(site, &(Page){SITE_FRONT_PAGE, "index.html", "Build failures", "in_front"},
                      g_steal_pointer(&model), error);
}
