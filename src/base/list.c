#include "base/list.h"

#include <string.h>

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
    EACH (const char, item, list)
        if (strcmp(item, text) == 0)
            return TRUE;
    return FALSE;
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
    while (text && *text) {
        gsize length = strcspn(text, separators);
        char *piece = g_strstrip(g_strndup(text, length));
        if (*piece)
            g_ptr_array_add(pieces, piece);
        else
            g_free(piece);
        text += length + (text[length] != '\0');
    }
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
