#include "site/page_update.h"

#include "base/list.h"
#include "base/progress.h"
#include "model/site_path.h"
#include "site/cards.h"
#include "site/pages.h"
#include "site/search.h"

/* The pages that a revision of each kind concerns, apart from those of days. */
static const struct {
    RevisedKind kind;
    gboolean (*write)(Site *site, const char *name, GError **error);
    char *(*path)(const char *name);
} named_pages[] = {
    {REVISED_INCIDENT, incident_page_write, site_path_incident},
    {REVISED_CAUSE, failure_page_write, site_path_failure},
    {REVISED_PULL, pull_page_write, parts_pull_href},
    {REVISED_AUTHOR, author_page_write, site_path_author},
    {REVISED_BUILDER, builder_page_write, site_path_builder},
};

static GPtrArray *names_of(const Site *site, RevisedKind kind, gint64 after)
{
    return after == UPDATE_ALL ? site_pages_names(site->store, kind, page_shows_everything(site))
                               : revisions_since(site->store, kind, after);
}

static gboolean write_named_pages(Site *site, gint64 after, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(named_pages); i++) {
        g_autoptr(GPtrArray) names = names_of(site, named_pages[i].kind, after);
        for (guint done = 0; done < names->len; done++) {
            cards_trim(site);
            if (!named_pages[i].write(site, names->pdata[done], error))
                return FALSE;
            progress_update("writing the site", i * names->len + done,
                            G_N_ELEMENTS(named_pages) * names->len);
        }
    }
    return TRUE;
}

static void add_once(GArray *starts, GHashTable *seen, gint64 start)
{
    if (g_hash_table_add(seen, GSIZE_TO_POINTER(start)))
        g_array_append_val(starts, start);
}

/* The starts (gint64) of the days or months that hold these hours. */
static GArray *starts_of(const Site *site, const GPtrArray *hours,
                         Window (*span_at)(const Site *, gint64))
{
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (const char, hour, hours) {
        gint64 time = g_ascii_strtoll(hour, NULL, 10) * HOUR;
        add_once(starts, seen, span_at(site, time).since);
        add_once(starts, seen, span_at(site, time + HOUR - 1).since); /* some days end in an hour */
    }
    return starts;
}

/* A day that comes or goes changes the links of its neighbours. They are written first: once the
 * day's own page is up to date, a run after a kill cannot tell that it came or went. */
static gboolean write_neighbours(Site *site, const GArray *days, GError **error)
{
    for (guint i = 0; i < days->len; i++) {
        gint64 day = g_array_index(days, gint64, i);
        g_autofree char *path = site_path_day(day, site->zone);
        Window span = parts_day(site, day);
        gboolean has_reports = parts_first_report(site, span) != 0;
        /* If reports have left the day, its page may only forward. */
        g_autoptr(GArray) moved = site_rows_moved_from(site->store, &span);
        if (!moved->len && has_reports == output_dir_has(site->output, path))
            continue;
        gint64 neighbours[] = {day_page_previous(site, day), day_page_next(site, day)};
        for (gsize side = 0; side < G_N_ELEMENTS(neighbours); side++) {
            g_autofree char *other = site_path_day(neighbours[side], site->zone);
            cards_trim(site);
            if (output_dir_has(site->output, other) &&
                !day_page_write(site, neighbours[side], error))
                return FALSE;
        }
    }
    return TRUE;
}

static gboolean write_days(Site *site, gint64 after, GError **error)
{
    g_autoptr(GPtrArray) hours = names_of(site, REVISED_HOUR, after);
    g_autoptr(GArray) days = starts_of(site, hours, parts_day);
    g_autoptr(GArray) months = starts_of(site, hours, parts_month);
    gboolean written = after == UPDATE_ALL || write_neighbours(site, days, error);
    for (guint i = 0; written && i < days->len; i++) {
        cards_trim(site);
        written = day_page_write(site, g_array_index(days, gint64, i), error) &&
                  pull_page_write_day(site, g_array_index(days, gint64, i), error) &&
                  search_write_day(site, g_array_index(days, gint64, i), error);
    }
    for (guint i = 0; written && i < months->len; i++)
        written = day_page_write_month(site, g_array_index(months, gint64, i), error) &&
                  search_write_month(site, g_array_index(months, gint64, i), error);
    return written && ((!hours->len && after != UPDATE_ALL) || day_page_write_lists(site, error));
}

static gboolean write_assets(Site *site, GError **error)
{
    static const char *const names[] = {"style.css", "site.js", "search.js"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (!page_write(site, &(Page){.path = names[i], names[i]}, cJSON_CreateObject(), error))
            return FALSE;
    return TRUE;
}

/* A day is linked only from its own reports, so its pages need no entry. */
static GHashTable *paths_of_named_pages(const Site *site)
{
    GHashTable *paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(named_pages); i++) {
        g_autoptr(GPtrArray) names = names_of(site, named_pages[i].kind, UPDATE_ALL);
        EACH (const char, name, names) {
            char *path = named_pages[i].path(name);
            if (path)
                g_hash_table_add(paths, path);
        }
    }
    return paths;
}

gboolean page_update_all(Site *site, gint64 after, GError **error)
{
    if (!page_shows_everything(site))
        site->paths = paths_of_named_pages(site);
    gboolean has_news = after < revisions_latest(site->store);
    /* The pages that readers start from come last, so that their links lead somewhere at once. */
    gboolean written = (after != UPDATE_ALL || write_assets(site, error)) &&
                       write_named_pages(site, after, error) && write_days(site, after, error) &&
                       (!has_news || search_write_page(site, error));
    progress_end();
    cards_trim(site);
    return written && front_page_write(site, has_news, error) &&
           (!site->has_dead_ends ||
            page_write(
                site,
                &(Page){.path = PAGE_LEFT_OUT, "links.html", "This export leaves that page out"},
                cJSON_CreateObject(), error));
}
