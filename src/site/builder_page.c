#include "base/list.h"
#include "model/site_path.h"
#include "site/chart.h"
#include "site/feed.h"
#include "site/pages.h"
#include "store/builders.h"
#include "store/reports.h"
#include "view/builder_status.h"

#define WORKERS_NAMED 4

/* Appends the builder's row to a table. Its state is what watching says, or else what Buildbot said
 * after its latest report. Returns NULL for a builder that has neither a state nor a report. */
static cJSON *append_row(cJSON *rows, const Site *site, const BuilderCounts *counts)
{
    cJSON *row = parts_append_builder(rows, counts);
    g_autoptr(BuilderState) state = builders_find(site->store, counts->name);
    builder_status_put(row, site->context->config, &site->clock, state);
    gboolean is_watched = page_text(row, "standing") != NULL;
    gint64 latest = site_rows_last_report(site->store, ROW_SCOPE(ROWS_OF_BUILDER, counts->name));
    g_autoptr(Report) report = is_watched ? NULL : reports_get(site->store, latest);
    Recovery recovery = report ? *report_recovery(report, NULL) : (Recovery){0};
    gboolean is_red = is_watched ? state->red_since != 0 : recovery.state == RECOVERY_RED;
    json_put_flag(row, "red", is_red);
    json_take_text(row, "health",
                   is_watched ? g_strdup(is_red ? "Still red." : "Green now.")
                              : phrase_sentence(parts_recovery(site, &recovery)));
    if (latest || is_watched)
        return row;
    cJSON_Delete(cJSON_DetachItemViaPointer(rows, row));
    return NULL;
}

static int compare_noisiest_first(gconstpointer a, gconstpointer b)
{
    const int *first = ((const BuilderCounts *)a)->verdicts,
              *second = ((const BuilderCounts *)b)->verdicts;
    return COMPARE(second[VERDICT_RECURRING] + second[VERDICT_MACHINE],
                   first[VERDICT_RECURRING] + first[VERDICT_MACHINE]);
}

cJSON *builder_page_list(Site *site, RowScope recent)
{
    cJSON *rows = cJSON_CreateArray();
    g_autoptr(GPtrArray) failed = site_rows_by_builder(site->store, recent);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    list_sort(failed, compare_noisiest_first);
    EACH (const BuilderCounts, counts, failed) {
        g_hash_table_add(listed, counts->name);
        append_row(rows, site, counts);
    }
    g_autoptr(GPtrArray) names =
        site_pages_names(site->store, REVISED_BUILDER, page_shows_everything(site));
    EACH (char, name, names)
        if (!g_hash_table_contains(listed, name))
            append_row(rows, site, &(BuilderCounts){.name = name});
    return rows;
}

gboolean builder_page_write(Site *site, const char *name, GError **error)
{
    g_autofree char *path = site_path_builder(name);
    g_autofree char *feed = site_path_builder_feed(name);
    RowScope scope = ROW_SCOPE(ROWS_OF_BUILDER, name);
    RowScope recent = parts_last_days(site, scope, PARTS_RECENT_DAYS);
    BuilderCounts counts = {.name = (char *)name};
    counts.reports = site_rows_count(site->store, recent, counts.verdicts);
    g_autoptr(cJSON) table = cJSON_CreateArray();
    cJSON *totals = append_row(table, site, &counts);
    if (!totals)
        return page_remove(site, feed, error) && page_remove(site, path, error);
    g_autoptr(GPtrArray) rows = parts_newest(site, scope);
    if (!feed_write(site, feed, path, name, rows, FEED_ITEMS, error))
        return FALSE;

    cJSON *model = cJSON_CreateObject();
    g_autofree char *query = parts_query("builder", name);
    g_autoptr(GPtrArray) workers = site_rows_workers(site->store, recent);
    g_autoptr(GPtrArray) flakes = site_pages_flakes_of(site->store, name, recent.since);
    json_put_text(model, "health", page_text(totals, "health"));
    json_put_flag(model, "red", cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(totals, "red")));
    json_put(model, "totals", cJSON_DetachItemViaPointer(table, totals));
    json_put_text(model, "feed_href", feed);
    json_take_text(model, "builds", phrase_count(counts.reports, "failed build"));
    json_take_text(model, "since",
                   rows->len ? parts_date(site, site_rows_first_time(site->store, recent)) : NULL);
    json_take_text(model, "workers", phrase_some(workers, WORKERS_NAMED));
    parts_put_flakes(model, site, flakes, PARTS_RANKING_ROWS);
    parts_put_rows(model, site, rows, query);
    chart_put(model, site, scope, path, query);
    return page_write(site, &(Page){path, "builder.html", name, "in_builders"}, model, error);
}
