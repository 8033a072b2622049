#include "store/names.h"

#include "base/list.h"
#include "base/text.h"
#include "store/sql.h"

#include <string.h>

#define NEWEST(columns, table, order)                                                              \
    "SELECT * FROM (SELECT " columns " FROM " table " ORDER BY " order " DESC LIMIT -1)"
#define THEN " UNION ALL "

/* Each column holds names, one a line. */
// clang-format off
static const char *const queries[FILTER_KEY_COUNT] = {
    [FILTER_AUTHOR] = NEWEST("login, name, address", "pull_facts", "arrival")
                      THEN NEWEST("NULL, name, address", "people", "report")
                      THEN NEWEST("NULL, author, NULL", "commits", "arrival")
                      THEN NEWEST("NULL, NULL, address", "changes", "position"),
    [FILTER_BUILDER] = "SELECT name FROM builders" THEN NEWEST("builder", "reports", "serial"),
    [FILTER_WORKER] = NEWEST("worker", "reports", "serial"),
    [FILTER_PATH] = NEWEST("files, NULL", "commits", "arrival")
                    THEN NEWEST("file, test_file", "causes", "rowid")
                    THEN NEWEST("files, NULL", "pull_facts", "arrival"),
    [FILTER_PROJECT] = NEWEST("tags, project, replace(project, ',', char(10))", "reports", "serial"),
    [FILTER_PR] = "SELECT pr FROM reports WHERE pr GLOB ?1 AND pr > 0"
                  THEN "SELECT pr FROM commits WHERE pr GLOB ?1 AND pr > 0"
                  THEN "SELECT pr FROM pull_facts WHERE pr GLOB ?1",
};
// clang-format on

static Query select_names(Store *store, FilterKey key, const char *value)
{
    if (key != FILTER_PR)
        return sql_query(store, queries[key], NO_VALUES);
    if (strpbrk(value, "*?"))
        return sql_query(store, queries[key], TEXT(value));
    return sql_query(store,
                     "SELECT pr FROM reports WHERE pr = ?1 AND pr > 0" THEN
                     "SELECT pr FROM commits WHERE pr = ?1 AND pr > 0" THEN
                     "SELECT pr FROM pull_facts WHERE pr = ?1",
                     TEXT(value));
}

/* Replaces `names` with those of the next row. */
static gboolean next_names(Query *row, FilterKey key, GPtrArray *names)
{
    enum { ADDRESS_COLUMN = 2 };
    g_ptr_array_set_size(names, 0);
    if (!sql_next(row))
        return FALSE;
    for (int column = 0; column < sqlite3_column_count(row->statement); column++)
        sql_lines(row, column, names);
    if (key == FILTER_AUTHOR && strstr(sql_peek(row, ADDRESS_COLUMN), "noreply")) {
        g_autoptr(Person) person = person_new(NULL, NULL, sql_peek(row, ADDRESS_COLUMN));
        list_add_string_once(names, person->login);
    }
    return TRUE;
}

gboolean names_match(Store *store, FilterKey key, const char *value)
{
    const char *pattern = value + (key == FILTER_AUTHOR && *value == '@');
    g_autofree char *below = key == FILTER_PATH ? g_strconcat(value, "/*", NULL) : NULL;
    g_autoptr(GPtrArray) names = list_new(g_free);
    g_auto(Query) row = select_names(store, key, value);
    while (next_names(&row, key, names))
        EACH (char, name, names)
            if (text_matches(pattern, g_strstrip(name)) || (below && text_matches(below, name)))
                return TRUE;
    return FALSE;
}

/* Cuts `path` to as many components as `other` has, so that a folder is compared with folders. */
static void cut_to_depth(char *path, const char *other)
{
    char *end = strchrnul(path, '/');
    for (; *end && (other = strchr(other, '/')); other++)
        end = strchrnul(end + 1, '/');
    *end = '\0';
}

char *names_closest(Store *store, FilterKey key, const char *value)
{
    if (key == FILTER_PR) /* a similar number is no similar PR */
        return NULL;
    g_autoptr(GHashTable) distinct = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) names = list_new(g_free);
    g_auto(Query) row = select_names(store, key, value);
    while (next_names(&row, key, names)) {
        EACH (char, name, names) {
            if (key == FILTER_PATH)
                cut_to_depth(name, value);
            g_hash_table_add(distinct, g_strdup(g_strstrip(name)));
        }
    }
    g_autofree gpointer *choices = g_hash_table_get_keys_as_array(distinct, NULL);
    return g_strdup(text_closest(value, (const char *const *)choices));
}
