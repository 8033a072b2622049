#include "view/entries.h"

#include "base/list.h"
#include "base/moment.h"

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

static void entry_free(Entry *entry)
{
    g_clear_pointer(&entry->flakes, g_ptr_array_unref);
    g_free(entry);
}

static Entry *entry_new(const Digest *digest, const Failure *failure, const Report *report, int day)
{
    Entry *entry = g_new(Entry, 1);
    *entry =
        (Entry){report, failure, report_main_cause(report), failure_verdict(failure), day, NULL};
    EACH (const Cause, cause, report->causes) {
        if (cause == entry->cause ||
            analysis_sighting(digest->analysis, cause)->verdict != VERDICT_RECURRING)
            continue;
        if (!entry->flakes)
            entry->flakes = list_new(g_free);
        Entry flake = {report, failure, cause, VERDICT_RECURRING, day, NULL};
        g_ptr_array_add(entry->flakes, g_memdup2(&flake, sizeof flake));
    }
    return entry;
}

GPtrArray *entries_of(const Digest *digest, GTimeZone *zone)
{
    GPtrArray *entries = list_new(entry_free);
    EACH (const Failure, failure, digest->failures)
        EACH (const Report, report, failure->reports)
            if (!failure->is_further)
                g_ptr_array_add(entries,
                                entry_new(digest, failure, report, day_of(report->time, zone)));
    list_sort(entries, compare_entries);
    return entries;
}

GPtrArray *entries_with_flakes(const GPtrArray *entries)
{
    GPtrArray *all = g_ptr_array_sized_new(entries->len);
    EACH (Entry, entry, entries) {
        g_ptr_array_add(all, entry);
        if (entry->flakes)
            g_ptr_array_extend(all, entry->flakes, NULL, NULL);
    }
    return all;
}

char *entries_by_day(const Entry *entry)
{
    /* Several times quicker than a GDateTime, and this is done for every entry. */
    char text[sizeof "-2147483648-12-31"];
    struct tm date;
    gmtime_r(&(time_t){entry->day * DAY}, &date);
    return g_strndup(text, strftime(text, sizeof text, "%Y-%m-%d", &date));
}

char *entries_by_month(const Entry *entry)
{
    char *day = entries_by_day(entry);
    *strrchr(day, '-') = '\0';
    return day;
}

char *entries_by_pull(const Entry *entry)
{
    return entry->report->pr ? g_strdup_printf("%p", (void *)entry->failure->pull) : NULL;
}

char *entries_by_builder(const Entry *entry)
{
    return g_strdup(entry->report->builder);
}

char *entries_by_id(const Entry *entry)
{
    return g_strdup(entry->cause->id);
}

char *entries_by_failure(const Entry *entry)
{
    return g_strdup_printf("%p", (void *)entry->failure);
}

static void group_free(Group *group)
{
    g_free(group->key);
    g_ptr_array_unref(group->entries);
    g_free(group);
}

GPtrArray *entries_groups(const GPtrArray *entries, GroupKey key_of)
{
    GPtrArray *groups = list_new(group_free);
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

static int compare_groups(gconstpointer a, gconstpointer b)
{
    const Group *first = a, *second = b;
    int order = COMPARE(second->weight, first->weight);
    return order ? order : COMPARE(second->entries->len, first->entries->len);
}

GPtrArray *entries_rank(const GPtrArray *entries, GroupKey key_of,
                        guint (*weigh)(const GPtrArray *entries))
{
    GPtrArray *groups = entries_groups(entries, key_of);
    EACH (Group, group, groups)
        group->weight = weigh ? weigh(group->entries) : 0;
    list_sort(groups, compare_groups);
    return groups;
}

const Entry *entries_first(const GPtrArray *entries)
{
    return entries->pdata[0];
}

const Entry *entries_last(const GPtrArray *entries)
{
    return entries->pdata[entries->len - 1];
}

GPtrArray *entries_last_days(const GPtrArray *entries, int days)
{
    GPtrArray *recent = g_ptr_array_new();
    EACH (Entry, entry, entries)
        if (entry->day > entries_last(entries)->day - days)
            g_ptr_array_add(recent, entry);
    return recent;
}

GPtrArray *entries_reports(const GPtrArray *entries)
{
    GPtrArray *reports = g_ptr_array_sized_new(entries->len);
    EACH (const Entry, entry, entries)
        g_ptr_array_add(reports, (gpointer)entry->report);
    return reports;
}

Counts entries_count(const GPtrArray *entries)
{
    Counts counts = {0};
    EACH (const Entry, entry, entries)
        digest_count(&counts, entry->verdict);
    return counts;
}

static Choice choose_in_set(const Report *report, G_GNUC_UNUSED const Failure *failure,
                            gconstpointer reports)
{
    return g_hash_table_contains((GHashTable *)reports, report) ? CHOICE_TAKE : CHOICE_SKIP;
}

Digest *entries_digest(const Analysis *analysis, const GPtrArray *entries, const Window *window)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) reports = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) failures = g_ptr_array_new();
    EACH (const Entry, entry, entries) {
        g_hash_table_add(reports, (gpointer)entry->report);
        if (g_hash_table_add(seen, (gpointer)entry->failure))
            g_ptr_array_add(failures, (gpointer)entry->failure);
    }
    return digest_choose(analysis, failures, window, choose_in_set, reports);
}
