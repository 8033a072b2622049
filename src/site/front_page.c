#include "site/front_page.h"

#include "base/list.h"
#include "base/moment.h"
#include "model/site_path.h"
#include "site/chart.h"
#include "site/feed.h"
#include "store/queries.h"
#include "view/headline.h"
#include "view/sections.h"

#define OPEN_DAYS 7
#define RANKING_DAYS 30
#define SITE_FEED_ITEMS 100
#define SITE_FEED_REPORTS 2000
#define TIME_FORMAT "%a %-d %b %Y, %H:%M %Z"

typedef struct {
    const Segment *segment;
    const char *author; /* "" for all */
    gboolean only_red;  /* or else only open */
} OpenChoice;

static Choice choose_open(G_GNUC_UNUSED const Report *report, const Failure *failure,
                          gconstpointer data)
{
    const OpenChoice *wanted = data;
    const Incident *incident = failure_incident(failure);
    if (!incident_is_breakage(incident) ||
        (wanted->only_red ? !incident->health.red : incident->state != STATE_OPEN))
        return CHOICE_SKIP;
    if (!*wanted->author)
        return CHOICE_TAKE;
    return g_strcmp0(wanted->author, segment_author(wanted->segment, failure->pull)) == 0
               ? CHOICE_TAKE_FOR_PULL
               : CHOICE_SKIP;
}

static int compare_newest_first(gconstpointer a, gconstpointer b)
{
    return COMPARE(outline_lead(b)->first, outline_lead(a)->first);
}

/* Every open breakage, and the closed ones that are still red. */
static void keep_open(Site *site, const Segment *segment, const char *author)
{
    const Digest *all = segment->digest;
    g_autoptr(Digest) open = digest_choose(all->selection, all->failures, &WINDOW_ALL, choose_open,
                                           &(OpenChoice){segment, author, FALSE});
    g_autoptr(Digest) red = digest_choose(all->selection, all->failures, &WINDOW_ALL, choose_open,
                                          &(OpenChoice){segment, author, TRUE});
    g_autoptr(Outline) outline = outline_new(open, red, NULL);
    View view = segment_view(site, segment, open, outline);
    view.only_open = TRUE;
    g_autoptr(cJSON) model = cJSON_CreateObject();
    g_autofree char *headline = headline_of(&view);
    *headline = g_ascii_toupper(*headline);
    json_put_text(model, "headline", headline);
    list_sort(outline->topics, compare_newest_first);
    sections_put(model, &view, &ROOM_FOR_ALL);
    site_index_put_part(site->index, site->owner, PART_OPEN, author, model);
}

gboolean front_page_judge_open(Site *site, GError **error)
{
    g_autoptr(GArray) serials = site_entries_open_reports(site->index);
    g_autoptr(Segment) segment =
        segment_load(site, &(LoadRequest){site->window, .serials = serials}, error);
    if (!segment)
        return FALSE;
    keep_open(site, segment, "");
    g_autoptr(GHashTable) done = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const DigestPull, entry, segment->digest->pulls) {
        const char *author = segment_author(segment, entry->pull);
        if (author && g_hash_table_add(done, (gpointer)author))
            keep_open(site, segment, author);
        page_mark_stale(site, PAGE_AUTHOR, author);
    }
    return TRUE;
}

static guint count_noise(const GPtrArray *entries)
{
    Counts counts = groups_verdicts(entries);
    return digest_noise(&counts);
}

/* The figures end with the day of the newest report, so that they do not depend on the clock. */
static void put_figures(cJSON *model, const Site *site, gint64 newest)
{
    g_autoptr(SiteEntries) stored = site_entries_between(
        site->index, moment_on_day(newest, site->zone, 1 - CHART_DAYS, 0), WINDOW_NO_END);
    g_autoptr(GPtrArray) entries = groups_up_to_role(stored->all, ROLE_MAIN);
    g_autoptr(GPtrArray) week = groups_last_days(entries, OPEN_DAYS);
    g_autoptr(GPtrArray) month = groups_last_days(entries, RANKING_DAYS);
    g_autoptr(GPtrArray) causes = groups_last_days(stored->all, RANKING_DAYS);
    g_autoptr(GPtrArray) builders = groups_rank(month, groups_by_builder, count_noise);
    json_take_text(model, "newest", moment_format(newest, site->zone, TIME_FORMAT));
    json_take_text(model, "newest_href", site_path_day(newest, site->zone));
    json_take_text(model, "overview", parts_overview(week));
    json_put_number(model, "open_days", OPEN_DAYS);
    json_put_number(model, "ranking_days", RANKING_DAYS);
    parts_put_flakes(model, site, causes);
    parts_put_builders(model, site, builders, PARTS_RANKING_ROWS);
    chart_put(model, entries, NULL, NULL);
}

gboolean front_page_prepare(Site *site, GError **error)
{
    g_autoptr(SiteEntries) newest = site_entries_newest(site->index, NULL, SITE_FEED_REPORTS);
    g_autoptr(cJSON) model = newest->all->len ? site_index_part(site->index, PART_OPEN, "") : NULL;
    if (model) {
        put_figures(model, site, groups_last(newest->all)->time);
        site_index_put_part(site->index, site->owner, PART_FRONT, "", model);
    }
    return feed_write(site, "feed.xml", SITE_FRONT_PAGE, "Failures", newest->all, SITE_FEED_ITEMS,
                      error);
}

gboolean front_page_write(Site *site, GError **error)
{
    cJSON *kept = site_index_part(site->index, PART_FRONT, "");
    cJSON *model = kept ? kept : cJSON_CreateObject();
    gint64 checked = queries_last_read(site->context->store);
    json_take_text(model, "checked",
                   checked ? moment_format(checked, site->zone, TIME_FORMAT) : NULL);
    return page_write(site,
                      &(Page){.path = SITE_FRONT_PAGE, "index.html", "Build failures", "in_front"},
                      model, error);
}
