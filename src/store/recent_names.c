#include "store/recent_names.h"

#include "base/list.h"
#include "model/commit.h"
#include "store/sql.h"

#include <string.h>

#define RECENT(column, table) "SELECT " column " FROM " table " WHERE time >= ?1"
#define AND " UNION "

/* Each value holds names, one a line. */
// clang-format off
static const char *const queries[FILTER_KEY_COUNT] = {
    [FILTER_AUTHOR] = RECENT("login", "pull_facts") AND RECENT("name", "pull_facts")
                      AND RECENT("author", "commits")
                      AND RECENT("name", "reports JOIN people ON report = serial"),
    [FILTER_BUILDER] = RECENT("DISTINCT builder", "reports"),
    [FILTER_WORKER] = RECENT("DISTINCT worker", "reports"),
    [FILTER_PATH] = RECENT("files", "commits") AND RECENT("files", "pull_facts")
                    AND RECENT("file", "causes") AND RECENT("test_file", "causes"),
    [FILTER_PROJECT] = RECENT("tags", "reports")
                       AND RECENT("replace(project, ',', char(10))", "reports"),
};
// clang-format on

GPtrArray *recent_names(Store *store, FilterKey key, gint64 since)
{
    GPtrArray *names = list_new(g_free);
    if (!queries[key])
        return names;
    g_autoptr(GPtrArray) lines = list_new(g_free);
    g_auto(Query) row = sql_query(store, queries[key], NUMBER(since));
    while (sql_next(&row))
        sql_lines(&row, 0, lines);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (char, name, lines)
        if (*g_strstrip(name) && !strchr(name, '@') && strcmp(name, COMMIT_MORE_FILES) != 0 &&
            g_hash_table_add(seen, name))
            g_ptr_array_add(names, g_strdup(name));
    list_sort(names, (GCompareFunc)strcmp);
    return names;
}

gboolean recent_names_has_address(Store *store, const char *address, gint64 since)
{
    return sql_value(store,
                     "SELECT 1 FROM (SELECT time, address FROM changes "
                     "UNION ALL SELECT time, address FROM pull_facts "
                     "UNION ALL SELECT time, address FROM reports JOIN people ON report = serial) "
                     "WHERE time >= ? AND address = ? COLLATE NOCASE",
                     NUMBER(since), TEXT(address)) != 0;
}
