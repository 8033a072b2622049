#include "export/entries.h"

#include "base/list.h"

static int compare_entries(gconstpointer a, gconstpointer b)
{
    return report_compare(((const Entry *)a)->report, ((const Entry *)b)->report);
}

GPtrArray *entries_of(const Digest *digest)
{
    GPtrArray *entries = list_new(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (const Failure, failure, digest->failures)
        EACH (Report, report, failure->reports)
            if (g_hash_table_add(seen, report))
                g_ptr_array_add(entries, g_memdup2(&(Entry){report, failure}, sizeof(Entry)));
    list_sort(entries, compare_entries);
    return entries;
}
