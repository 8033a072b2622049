#include "view/selection.h"

#include "base/list.h"
#include "base/moment.h"
#include "view/load.h"

#include <string.h>
#include <time.h>

static int compare_entries(gconstpointer a, gconstpointer b)
{
    return report_compare(((const Entry *)a)->report, ((const Entry *)b)->report);
}

static int day_of(gint64 moment, GTimeZone *zone)
{
    int interval = g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, moment);
    return (int)(MAX(moment + g_time_zone_get_offset(zone, interval), 0) / DAY);
}

Selection *selection_load(const Context *context, const Window *window, const Filter *filter,
                          GError **error)
{
    Analysis *analysis = load_analysis(context, &(EvidenceQuery){.window = *window}, error);
    if (!analysis)
        return NULL;
    GTimeZone *zone = context->config->digest.timezone;
    Selection *selection = g_new(Selection, 1);
    *selection = (Selection){analysis, digest_filter(analysis, filter), list_new(g_free)};
    EACH (const Failure, failure, selection->digest->failures) {
        EACH (const Report, report, failure->reports) {
            Entry *entry = g_new(Entry, 1);
            *entry = (Entry){report, failure, day_of(report->time, zone)};
            g_ptr_array_add(selection->entries, entry);
        }
    }
    list_sort(selection->entries, compare_entries);
    return selection;
}

void selection_free(Selection *selection)
{
    g_ptr_array_unref(selection->entries);
    digest_free(selection->digest);
    analysis_free(selection->analysis);
    g_free(selection);
}

char *selection_by_day(const Entry *entry)
{
    /* Several times quicker than a GDateTime, and this is done for every entry. */
    char text[sizeof "-2147483648-12-31"];
    struct tm date;
    gmtime_r(&(time_t){entry->day * DAY}, &date);
    return g_strndup(text, strftime(text, sizeof text, "%Y-%m-%d", &date));
}

char *selection_by_month(const Entry *entry)
{
    char *day = selection_by_day(entry);
    *strrchr(day, '-') = '\0';
    return day;
}

char *selection_by_pull(const Entry *entry)
{
    return entry->report->pr ? g_strdup_printf("%d", entry->report->pr) : NULL;
}

char *selection_by_builder(const Entry *entry)
{
    return g_strdup(entry->report->builder);
}

char *selection_by_id(const Entry *entry)
{
    return g_strdup(failure_cause(entry->failure)->id);
}

char *selection_by_failure(const Entry *entry)
{
    return g_strdup_printf("%d %s", entry->report->pr, failure_cause(entry->failure)->id);
}

static void pile_free(Group *group)
{
    g_free(group->key);
    g_ptr_array_unref(group->entries);
    g_free(group);
}

GPtrArray *selection_groups(const GPtrArray *entries, GroupKey key_of)
{
    GPtrArray *groups = list_new(pile_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (Entry, entry, entries) {
        g_autofree char *key = key_of(entry);
        if (!key)
            continue;
        Group *group = g_hash_table_lookup(by_key, key);
        if (!group) {
            group = g_new(Group, 1);
            *group = (Group){g_steal_pointer(&key), g_ptr_array_new(), 0};
            g_hash_table_insert(by_key, group->key, group);
            g_ptr_array_add(groups, group);
        }
        g_ptr_array_add(group->entries, entry);
    }
    return groups;
}

static int compare_piles(gconstpointer a, gconstpointer b)
{
    const Group *first = a, *second = b;
    int order = COMPARE(second->weight, first->weight);
    return order ? order : COMPARE(second->entries->len, first->entries->len);
}

GPtrArray *selection_rank(const GPtrArray *entries, GroupKey key_of,
                          guint (*weigh)(const GPtrArray *entries))
{
    GPtrArray *groups = selection_groups(entries, key_of);
    EACH (Group, group, groups)
        group->weight = weigh ? weigh(group->entries) : 0;
    list_sort(groups, compare_piles);
    return groups;
}

const Entry *selection_first(const GPtrArray *entries)
{
    return entries->pdata[0];
}

const Entry *selection_last(const GPtrArray *entries)
{
    return entries->pdata[entries->len - 1];
}

GPtrArray *selection_last_days(const GPtrArray *entries, int days)
{
    GPtrArray *recent = g_ptr_array_new();
    EACH (Entry, entry, entries)
        if (entry->day > selection_last(entries)->day - days)
            g_ptr_array_add(recent, entry);
    return recent;
}

GPtrArray *selection_reports(const GPtrArray *entries)
{
    GPtrArray *reports = g_ptr_array_sized_new(entries->len);
    EACH (const Entry, entry, entries)
        g_ptr_array_add(reports, (gpointer)entry->report);
    return reports;
}

Digest *selection_digest(const GPtrArray *entries, const Window *window)
{
    g_autoptr(GPtrArray) parts = list_new(failure_free);
    g_autoptr(GHashTable) part_of = g_hash_table_new(NULL, NULL);
    EACH (const Entry, entry, entries) {
        Failure *part = g_hash_table_lookup(part_of, entry->failure);
        if (!part) {
            part = failure_new_like(entry->failure);
            g_hash_table_insert(part_of, (gpointer)entry->failure, part);
            g_ptr_array_add(parts, part);
        }
        g_ptr_array_add(part->reports, (gpointer)entry->report);
    }
    return digest_of_failures(parts, window);
}
