#include "base/list.h"

static int compare_pointed_to(gconstpointer a, gconstpointer b, gpointer compare)
{
    return (*(GCompareFunc *)compare)(*(const gconstpointer *)a, *(const gconstpointer *)b);
}

void list_sort(GPtrArray *list, GCompareFunc compare)
{
    g_ptr_array_sort_with_data(list, compare_pointed_to, &compare);
}

gboolean list_has_string(const GPtrArray *list, const char *text)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)list, text, g_str_equal, NULL);
}

void list_add_string_once(GPtrArray *list, const char *text)
{
    if (text && *text && !list_has_string(list, text))
        g_ptr_array_add(list, g_strdup(text));
}

char *list_join(const GPtrArray *strings, const char *separator)
{
    GString *joined = g_string_new(NULL);
    for (guint i = 0; i < strings->len; i++) {
        if (i > 0)
            g_string_append(joined, separator);
        g_string_append(joined, strings->pdata[i]);
    }
    return g_string_free(joined, FALSE);
}

GPtrArray *list_split(const char *text, const char *separators)
{
    GPtrArray *pieces = list_new(g_free);
    g_auto(GStrv) all = g_strsplit_set(text ? text : "", separators, -1);
    for (char **piece = all; *piece; piece++)
        if (*g_strstrip(*piece))
            g_ptr_array_add(pieces, g_strdup(*piece));
    return pieces;
}

GPtrArray *list_in_table(GHashTable *table, gconstpointer key)
{
    GPtrArray *list = g_hash_table_lookup(table, key);
    if (!list) {
        list = g_ptr_array_new();
        g_hash_table_insert(table, (gpointer)key, list);
    }
    return list;
}
