#include "base/list.h"
#include "model/site_path.h"
#include "site/chart.h"
#include "site/feed.h"
#include "site/pages.h"
#include "store/builders.h"
#include "store/builds.h"
#include "store/reports.h"
#include "store/revisions.h"

#define WORKERS_NAMED 4

/* In the store: the time of the outdated poll that the kept site shows. */
#define OUTDATED_POLL "site_outdated_poll"

void builder_page_note_poll(const Site *site)
{
    StatusContext context = page_status_context(site);
    g_autofree char *shown = store_get(site->store, OUTDATED_POLL);
    g_autofree char *outdated =
        context.config->buildbot.watch && builder_status_is_outdated(&context)
            ? moment_iso(context.polled)
            : NULL;
    if (g_strcmp0(shown, outdated) == 0)
        return;
    store_set(site->store, OUTDATED_POLL, outdated);
    g_autoptr(GPtrArray) states = builders_all(site->store);
    EACH (const BuilderState, state, states)
        revisions_add(site->store, REVISED_BUILDER, state->name);
}

/* Returns FALSE if the builder has no report. */
static gboolean put_last_recovery(cJSON *row, const Site *site, const char *name)
{
    g_autoptr(Report) report = reports_get(
        site->store, site_rows_last_report(site->store, ROW_SCOPE(ROWS_OF_BUILDER, name)));
    if (!report)
        return FALSE;
    const Recovery *recovery = report_recovery(report, NULL);
    json_put_flag(row, "red", recovery->state == RECOVERY_RED);
    json_take_text(row, "health", phrase_sentence(phrase_recovery(&site->clock, recovery)));
    return TRUE;
}

/* Appends the builder's row to a table, with figures from `since` on. Its state is what watching
 * says, or else what Buildbot said after its latest report. Returns NULL if it is not watched and
 * has no report. */
static cJSON *append_row(cJSON *rows, const Site *site, const BuilderCounts *builder, gint64 since)
{
    cJSON *row = parts_append_builder(rows, builder);
    g_autoptr(BuilderState) state = builders_find(site->store, builder->name);
    StatusContext context = page_status_context(site);
    builder_status_put(row, &context, state);
    if (builder_status_is_watched(context.config, state)) {
        json_put_flag(row, "red", state->red_since != 0);
        json_take_text(row, "health", builder_status_brief(&context, state));
        int failed =
            page_shows_everything(site) ? builds_count_failed(site->store, state->key, since) : 0;
        json_put_number(row, "failed_builds", MAX(failed, builder->counts.reports));
    } else if (!put_last_recovery(row, site, builder->name)) {
        cJSON_Delete(cJSON_DetachItemViaPointer(rows, row));
        return NULL;
    }
    return row;
}

static void put_configuration(cJSON *model, const Site *site, const char *name)
{
    g_autoptr(BuilderState) state = builders_find(site->store, name);
    json_take_text(model, "tags", state ? list_join(state->tags, ", ") : NULL);
    json_put_text(model, "cmake", state ? state->cmake : NULL);
}

static int compare_noisiest_first(gconstpointer a, gconstpointer b)
{
    return COMPARE(digest_noise(&((const BuilderCounts *)b)->counts),
                   digest_noise(&((const BuilderCounts *)a)->counts));
}

cJSON *builder_page_list(Site *site, RowScope recent)
{
    cJSON *rows = cJSON_CreateArray();
    g_autoptr(GPtrArray) failed = site_rows_by_builder(site->store, recent);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    list_sort(failed, compare_noisiest_first);
    EACH (const BuilderCounts, builder, failed) {
        g_hash_table_add(listed, builder->name);
        append_row(rows, site, builder, recent.since);
    }
    g_autoptr(GPtrArray) names =
        site_pages_names(site->store, REVISED_BUILDER, page_shows_everything(site));
    EACH (char, name, names)
        if (!g_hash_table_contains(listed, name))
            append_row(rows, site, &(BuilderCounts){.name = name}, recent.since);
    return rows;
}

gboolean builder_page_write(Site *site, const char *name, GError **error)
{
    g_autofree char *path = site_path_builder(name);
    g_autofree char *feed = site_path_builder_feed(name);
    RowScope scope = ROW_SCOPE(ROWS_OF_BUILDER, name);
    RowScope recent = parts_last_days(site, scope, PARTS_RECENT_DAYS);
    Counts counts = site_rows_count(site->store, recent);
    g_autoptr(cJSON) table = cJSON_CreateArray();
    cJSON *totals = append_row(table, site, &(BuilderCounts){(char *)name, counts}, recent.since);
    if (!totals)
        return page_remove(site, feed, error) && page_remove(site, path, error);
    g_autoptr(GPtrArray) rows = parts_newest(site, scope);
    if (!feed_write(site, feed, path, name, rows, FEED_ITEMS, error))
        return FALSE;

    cJSON *model = cJSON_CreateObject();
    g_autofree char *query = parts_query("builder", name);
    g_autoptr(GPtrArray) workers = site_rows_workers(site->store, recent);
    g_autoptr(GPtrArray) flakes = site_pages_flakes_of(site->store, name, recent.since);
    json_put_text(model, "health", json_text(totals, "health"));
    json_put_flag(model, "red", cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(totals, "red")));
    json_put(model, "totals", cJSON_DetachItemViaPointer(table, totals));
    json_put_text(model, "feed_href", feed);
    const cJSON *failed = cJSON_GetObjectItemCaseSensitive(totals, "failed_builds");
    int unreported = failed ? failed->valueint - counts.reports : 0;
    json_take_text(model, "builds", phrase_count(counts.reports, "failed build"));
    json_take_text(model, "unreported",
                   unreported
                       ? phrase_count(unreported, rows->len ? "more failed build" : "failed build")
                       : NULL);
    put_configuration(model, site, name);
    json_take_text(model, "since",
                   rows->len ? parts_date(site, site_rows_first_time(site->store, recent)) : NULL);
    json_take_text(model, "workers", phrase_some(workers, WORKERS_NAMED));
    parts_put_flakes(model, site, flakes, PARTS_RANKING_ROWS);
    parts_put_rows(model, site, rows, query);
    chart_put(model, site, scope, path, query);
    return page_write(site, &(Page){path, "builder.html", name, "in_builders"}, model, error);
}
