#include "site/groups.h"

#include "base/list.h"
#include "base/moment.h"

#include <string.h>
#include <time.h>

char *groups_by_day(const SiteEntry *entry)
{
    /* Several times quicker than a GDateTime, and this is done for every entry. */
    char text[sizeof "-2147483648-12-31"];
    struct tm date;
    gmtime_r(&(time_t){entry->day * DAY}, &date);
    return g_strndup(text, strftime(text, sizeof text, "%Y-%m-%d", &date));
}

char *groups_by_month(const SiteEntry *entry)
{
    char *day = groups_by_day(entry);
    *strrchr(day, '-') = '\0';
    return day;
}

char *groups_by_pull(const SiteEntry *entry)
{
    return g_strdup(entry->pull);
}

char *groups_by_builder(const SiteEntry *entry)
{
    return g_strdup(entry->builder);
}

char *groups_by_failure(const SiteEntry *entry)
{
    return entry->pull ? g_strconcat(entry->pull, " ", entry->id, NULL)
                       : g_strconcat(entry->url, " ", entry->id, NULL);
}

static void group_free(Group *group)
{
    g_free(group->key);
    g_ptr_array_unref(group->entries);
    g_free(group);
}

GPtrArray *groups_of(const GPtrArray *entries, GroupKey key_of)
{
    GPtrArray *groups = list_new(group_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (SiteEntry, entry, entries) {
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

GPtrArray *groups_rank(const GPtrArray *entries, GroupKey key_of,
                       guint (*weigh)(const GPtrArray *entries))
{
    GPtrArray *groups = groups_of(entries, key_of);
    EACH (Group, group, groups)
        group->weight = weigh ? weigh(group->entries) : 0;
    list_sort(groups, compare_groups);
    return groups;
}

guint groups_count(const GPtrArray *entries, GroupKey key_of)
{
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (const SiteEntry, entry, entries) {
        char *key = key_of(entry);
        if (key)
            g_hash_table_add(keys, key);
    }
    return g_hash_table_size(keys);
}

const SiteEntry *groups_first(const GPtrArray *entries)
{
    return entries->pdata[0];
}

const SiteEntry *groups_last(const GPtrArray *entries)
{
    return entries->pdata[entries->len - 1];
}

GPtrArray *groups_up_to_role(const GPtrArray *entries, EntryRole last)
{
    GPtrArray *chosen = g_ptr_array_sized_new(entries->len);
    EACH (SiteEntry, entry, entries)
        if (entry->role <= last)
            g_ptr_array_add(chosen, entry);
    return chosen;
}

GPtrArray *groups_last_days(const GPtrArray *entries, int days)
{
    GPtrArray *recent = g_ptr_array_new();
    EACH (SiteEntry, entry, entries)
        if (entry->day > groups_last(entries)->day - days)
            g_ptr_array_add(recent, entry);
    return recent;
}

Counts groups_verdicts(const GPtrArray *entries)
{
    Counts counts = {0};
    EACH (const SiteEntry, entry, entries)
        digest_count(&counts, entry->verdict);
    return counts;
}
