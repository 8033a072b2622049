/* Conveniences for GPtrArray. */
#pragma once

#include <glib.h>

/* Visits each element of `array` as `Type *item`. Elements must not be NULL. `break` and
 * `continue` work as in any loop. */
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a name
#define EACH(Type, item, array)                                                                    \
    for (Type **item##_at = (Type **)(array)->pdata, *item = NULL;                                 \
         item##_at && item##_at < (Type **)(array)->pdata + (array)->len && (item = *item##_at);   \
         item##_at++)
// NOLINTEND(bugprone-macro-parentheses)

/* A list that frees its elements with `free_item`, whatever pointer type that takes. */
#define list_new(free_item) g_ptr_array_new_with_free_func((GDestroyNotify)(free_item))

/* Negative, zero or positive as `a` is less than, equal to or greater than `b`. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Sorts stably; unlike g_ptr_array_sort, hands `compare` the elements themselves. */
void list_sort(GPtrArray *list, GCompareFunc compare);

gboolean list_has_string(const GPtrArray *list, const char *text);

/* Appends a copy of `text`, unless it is NULL, empty or already there. */
void list_add_string_once(GPtrArray *list, const char *text);

char *list_join(const GPtrArray *strings, const char *separator);

/* The non-empty pieces of `text` (which may be NULL), trimmed. */
GPtrArray *list_split(const char *text, const char *separators);

/* The list under `key`, made on first use. The table's value destructor is g_ptr_array_unref. */
GPtrArray *list_in_table(GHashTable *table, gconstpointer key);
