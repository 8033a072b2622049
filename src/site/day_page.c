/* The pages of days, and the lists of days and months that lead to them. */
#include "base/list.h"
#include "model/site_path.h"
#include "site/cards.h"
#include "site/pages.h"

#define NOISE_ROWS 5000
#define MONTHS_IN_FULL 2

gint64 day_page_previous(const Site *site, gint64 day)
{
    return site_rows_last_time(site->store, (RowScope){.until = parts_day(site, day).since});
}

gint64 day_page_next(const Site *site, gint64 day)
{
    return parts_first_report(site, (Window){parts_day(site, day).until, WINDOW_NO_END, FALSE});
}

static cJSON *link_to(const Site *site, gint64 day)
{
    if (!day)
        return cJSON_CreateNull();
    cJSON *link = cJSON_CreateObject();
    json_take_text(link, "label", moment_format(day, site->zone, "%a %-d %b"));
    json_take_text(link, "href", site_path_day(day, site->zone));
    return link;
}

gboolean day_page_forward(Site *site, const char *path, const Window *span, GError **error)
{
    g_autoptr(GArray) times = site_rows_moved_from(site->store, span);
    cJSON *links = cJSON_CreateArray();
    gint64 linked_until = 0;
    for (guint i = 0; i < times->len; i++) {
        gint64 time = g_array_index(times, gint64, i);
        if (time >= linked_until)
            links_append(links, moment_format(time, site->zone, "%A %-d %B %Y"),
                         site_path_day(time, site->zone));
        linked_until = parts_day(site, time).until;
    }
    return page_write_forward(site, path, "These builds are listed under another day", links,
                              error);
}

/* `rows` are those of one incident, oldest first. */
static void append_repeat(cJSON *repeats, const Site *site, const GPtrArray *rows)
{
    const SiteRow *last = rows->pdata[rows->len - 1];
    cJSON *repeat = json_append_object(repeats);
    parts_put_cause(repeat, last->cause);
    json_take_text(repeat, "href", site_path_incident(last->incident));
    cJSON *builders = json_put_array(repeat, "builders"), *prs = json_put_array(repeat, "prs");
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const SiteRow, row, rows) {
        if (g_hash_table_add(named, row->builder))
            links_append(builders, g_strdup(row->builder), site_path_builder(row->builder));
        if (!*row->pull || g_hash_table_add(named, row->pull))
            links_append(prs, phrase_pull_name(row->pull), parts_row_href(site, row));
    }
}

static int compare_longest_first(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const GPtrArray *)b)->len, ((const GPtrArray *)a)->len);
}

/* Noise is listed by that day's builds alone, so that later hits leave the page as it is. */
static void append_noise(cJSON *sections, const Site *site, const GPtrArray *rows, Verdict verdict)
{
    g_autoptr(GPtrArray) groups = list_new(g_ptr_array_unref);
    g_autoptr(GHashTable) by_incident = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = rows->len; i-- > 0;) {
        SiteRow *row = rows->pdata[i];
        if (row->verdict != verdict)
            continue;
        GPtrArray *group = g_hash_table_lookup(by_incident, row->incident);
        if (!group) {
            g_ptr_array_add(groups, group = g_ptr_array_new());
            g_hash_table_insert(by_incident, row->incident, group);
        }
        g_ptr_array_add(group, row);
    }
    if (!groups->len)
        return;
    list_sort(groups, compare_longest_first);
    cJSON *repeats = cards_append_section(
        sections, verdict == VERDICT_MACHINE ? SECTION_MACHINE : SECTION_RECURRING, groups->len);
    EACH (const GPtrArray, group, groups)
        append_repeat(repeats, site, group);
}

gboolean day_page_write(Site *site, gint64 day, GError **error)
{
    Window span = parts_day(site, day);
    RowScope scope = parts_within(ALL_ROWS, span);
    g_autofree char *path = site_path_day(day, site->zone);
    if (!site_rows_first_time(site->store, scope))
        return day_page_forward(site, path, &span, error);
    cJSON *model = cJSON_CreateObject();
    json_take_text(model, "overview", parts_overview(site, scope));
    json_put(model, "previous", link_to(site, day_page_previous(site, day)));
    json_put(model, "next", link_to(site, day_page_next(site, day)));
    g_autoptr(GPtrArray) breakages = site_rows_breakages(site->store, scope);
    cJSON *sections = cards_put_sections(model, site, breakages, FALSE);
    g_autoptr(GPtrArray) noise =
        site_rows_newest(site->store, scope, VERDICT_RECURRING, NOISE_ROWS, site->clock.as_of);
    append_noise(sections, site, noise, VERDICT_RECURRING);
    append_noise(sections, site, noise, VERDICT_MACHINE);
    g_autofree char *heading = moment_format(day, site->zone, "%A %-d %B %Y");
    return page_write(site, &(Page){path, "day.html", heading, "in_days"}, model, error);
}

/* Returns its empty list of days. */
static cJSON *append_month(cJSON *months, const Site *site, gint64 moment)
{
    cJSON *month = json_append_object(months);
    json_take_text(month, "name", moment_format(moment, site->zone, "%B %Y"));
    json_take_text(month, "href", moment_format(moment, site->zone, PARTS_MONTH_PAGE));
    return json_put_array(month, "days");
}

static void append_days(cJSON *list, Site *site, Window month)
{
    g_autoptr(GArray) days = parts_count_days(site, parts_within(ALL_ROWS, month));
    for (guint i = days->len; i-- > 0;) {
        const DayCounts *day = &g_array_index(days, DayCounts, i);
        cJSON *row = link_to(site, MAX(day->start, 1));
        parts_put_counts(row, &day->counts);
        cJSON_AddItemToArray(list, row);
    }
}

/* Feeds of earlier releases link to a build's anchor here. Its row leads to where it is now. */
static gboolean write_no_pull_month(Site *site, const char *path, Window month, GError **error)
{
    RowScope scope = parts_within(ROW_SCOPE(ROWS_NO_PULL, NULL), month);
    g_autoptr(GPtrArray) rows = parts_newest(site, scope);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    cJSON *model = cJSON_CreateObject();
    cJSON *list = parts_put_rows(model, site, rows, "\"no PR\""), *item;
    guint next = 0;
    cJSON_ArrayForEach (item, list) {
        const SiteRow *row = rows->pdata[next++];
        char *anchor = site_path_anchor(row->builder, row->number);
        json_put_text(item, "anchor", g_hash_table_contains(anchors, anchor) ? NULL : anchor);
        g_hash_table_add(anchors, anchor);
    }
    cJSON *links = json_put_array(model, "links");
    for (gint64 time; (time = site_rows_first_time(site->store, scope));
         scope.since = parts_day(site, time).until)
        links_append(links, moment_format(time, site->zone, "%-d %b"),
                     site_path_no_pull(time, site->zone));
    g_autofree char *heading = moment_format(month.since, site->zone, "Builds with no PR, %B %Y");
    return page_write(site, &(Page){.path = path, "no-pr.html", heading}, model, error);
}

gboolean day_page_write_month(Site *site, gint64 month, GError **error)
{
    Window span = parts_month(site, month);
    g_autofree char *path = moment_format(month, site->zone, PARTS_MONTH_PAGE);
    g_autofree char *no_pull = moment_format(month, site->zone, PARTS_NO_PULL_MONTH_PAGE);
    if (!parts_first_report(site, span))
        return day_page_forward(site, path, &span, error) &&
               day_page_forward(site, no_pull, &span, error);
    cJSON *model = cJSON_CreateObject();
    append_days(append_month(json_put_array(model, "months"), site, month), site, span);
    g_autofree char *heading = moment_format(month, site->zone, "Days of %B %Y");
    return page_write(site, &(Page){path, "days.html", heading, "in_days"}, model, error) &&
           write_no_pull_month(site, no_pull, span, error);
}

gboolean day_page_write_lists(Site *site, GError **error)
{
    g_autoptr(cJSON) days = cJSON_CreateObject();
    cJSON *no_pull = cJSON_CreateObject(), *links = json_put_array(no_pull, "links");
    cJSON *months = json_put_array(days, "months"),
          *earlier = json_put_array(days, "earlier_months");
    RowScope rest = ALL_ROWS;
    for (gint64 time, count = 0; (time = site_rows_last_time(site->store, rest)); count++) {
        Window month = parts_month(site, time);
        cJSON *list = append_month(count < MONTHS_IN_FULL ? months : earlier, site, time);
        if (count < MONTHS_IN_FULL)
            append_days(list, site, month);
        links_append(links, moment_format(time, site->zone, "%B %Y"),
                     moment_format(time, site->zone, PARTS_NO_PULL_MONTH_PAGE));
        rest.until = month.since;
    }
    json_put_flag(days, "has_earlier", earlier->child != NULL);
    return page_write(site, &(Page){.path = "pr/none.html", "links.html", "Builds with no PR"},
                      no_pull, error) &&
           page_write(site, &(Page){"days.html", "days.html", "Days", "in_days"},
                      g_steal_pointer(&days), error);
}
