#include "site/day_pages.h"

#include "base/list.h"
#include "base/moment.h"

#include "view/sections.h"

/* `day` is "2026-03-03". */
static char *format_day(const char *day, const char *format)
{
    gint64 midnight = 0;
    moment_parse_iso(day, NULL, &midnight);
    return moment_format(midnight, NULL, format);
}

static char *path_of(const char *day)
{
    return g_strconcat("day/", day, ".html", NULL);
}

static cJSON *link_to(const char *day)
{
    cJSON *link = cJSON_CreateObject();
    json_take_text(link, "label", format_day(day, "%a %-d %b"));
    json_take_text(link, "href", path_of(day));
    return link;
}

static void prepare_day(Site *site, const Segment *segment, const Window *span)
{
    g_autoptr(Digest) digest = segment_digest(segment, span);
    if (!digest->reports)
        return;
    g_autoptr(Outline) outline = outline_new(digest, NULL, NULL);
    View view = segment_view(site, segment, digest, outline);
    g_autoptr(cJSON) model = cJSON_CreateObject();
    json_take_text(model, "overview", parts_digest_overview(digest));
    sections_put(model, &view, &ROOM_FOR_ALL);
    g_autofree char *day = moment_format(span->since, site->zone, "%Y-%m-%d");
    site_index_put_part(site->index, site->owner, PART_DAY, day, model);

    Counts counts = {.reports = digest->reports};
    EACH (const DigestBuilder, builder, digest->builders)
        for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            counts.verdicts[verdict] += builder->counts.verdicts[verdict];
    g_autoptr(cJSON) row = link_to(day);
    json_take_text(row, "month", format_day(day, "%B %Y"));
    json_put_counts(row, &counts);
    site_index_put_part(site->index, site->owner, PART_DAY_ROW, day, row);
    page_mark_stale(site, PAGE_DAY, day);
}

void day_pages_prepare(Site *site, const Segment *segment, const Window *week)
{
    for (int day = 0; day < WEEK / DAY; day++)
        prepare_day(site, segment,
                    &(Window){moment_on_day(week->since, site->zone, day, 0),
                              moment_on_day(week->since, site->zone, day + 1, 0), FALSE});
}

void day_pages_mark_neighbours(Site *site)
{
    g_autoptr(GList) days = g_hash_table_get_keys(site->stale[PAGE_DAY]);
    for (const GList *day = days; day; day = day->next) {
        for (gboolean is_later = FALSE; is_later <= TRUE; is_later++) {
            g_autofree char *other =
                site_index_next_key(site->index, PART_DAY, day->data, is_later);
            page_mark_stale(site, PAGE_DAY, other);
        }
    }
}

gboolean day_pages_write(Site *site, const char *day, GError **error)
{
    cJSON *model = site_index_part(site->index, PART_DAY, day);
    if (!model)
        return TRUE;
    for (gboolean is_later = FALSE; is_later <= TRUE; is_later++) {
        g_autofree char *other = site_index_next_key(site->index, PART_DAY, day, is_later);
        if (other)
            json_put(model, is_later ? "next" : "previous", link_to(other));
    }
    g_autofree char *path = path_of(day);
    g_autofree char *heading = format_day(day, "%A %-d %B %Y");
    return page_write(site, &(Page){.path = path, "day.html", heading, "in_days"}, model, error);
}

gboolean day_pages_write_list(Site *site, GError **error)
{
    g_autoptr(cJSON) all = cJSON_CreateObject();
    cJSON *rows = parts_put_all(all, "days", site, PART_DAY_ROW, NULL);
    cJSON *model = cJSON_CreateObject(), *months = json_put_array(model, "months"), *days = NULL;
    for (const char *name = NULL; rows->child;) {
        cJSON *row = cJSON_DetachItemViaPointer(rows, rows->child->prev);
        if (!days || g_strcmp0(name, indexing_text(row, "month")) != 0) {
            cJSON *month = json_append_object(months);
            name = indexing_text(row, "month");
            json_put_text(month, "name", name);
            days = json_put_array(month, "days");
        }
        cJSON_AddItemToArray(days, row);
    }
    return page_write(site, &(Page){.path = "days.html", "days.html", "Days", "in_days"}, model,
                      error);
}
