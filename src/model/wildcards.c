#include "model/wildcards.h"

#include "base/list.h"
#include "base/text.h"

#include <string.h>

typedef struct {
    char *folded;
    GStrv literals; /* what lies between its wildcards */
} Wildcard;

struct Wildcards {
    GPtrArray *plain;  /* char *: ASCII with no wildcard, which needs no folding */
    GPtrArray *others; /* Wildcard * */
};

static void wildcard_free(Wildcard *wildcard)
{
    g_free(wildcard->folded);
    g_strfreev(wildcard->literals);
    g_free(wildcard);
}

Wildcards *wildcards_new(void)
{
    return g_memdup2(&(Wildcards){list_new(g_free), list_new(wildcard_free)}, sizeof(Wildcards));
}

void wildcards_free(Wildcards *set)
{
    g_ptr_array_unref(set->plain);
    g_ptr_array_unref(set->others);
    g_free(set);
}

void wildcards_add(Wildcards *set, const char *pattern)
{
    if (!strpbrk(pattern, "*?") && g_str_is_ascii(pattern)) {
        g_ptr_array_add(set->plain, g_strdup(pattern));
        return;
    }
    Wildcard *wildcard = g_new(Wildcard, 1);
    wildcard->folded = text_fold(pattern);
    wildcard->literals = g_strsplit_set(wildcard->folded, "*?", -1);
    g_ptr_array_add(set->others, wildcard);
}

static gboolean has_literals(const char *text, const Wildcard *wildcard)
{
    for (char **literal = wildcard->literals; text && *literal; literal++)
        text = strstr(text, *literal);
    return text != NULL;
}

/* One search of all the names rules most patterns out, so few are tried on each name. */
static gboolean any_other_matches(const Wildcards *set, const GPtrArray *names)
{
    g_autoptr(GPtrArray) folded = list_new(g_free);
    EACH (const char, name, names)
        g_ptr_array_add(folded, text_fold(name));
    g_autofree char *all = list_join(folded, "\n");
    EACH (const Wildcard, wildcard, set->others)
        if (has_literals(all, wildcard))
            EACH (const char, name, folded)
                if (text_matches_folded(wildcard->folded, name))
                    return TRUE;
    return FALSE;
}

gboolean wildcards_match(const Wildcards *set, const GPtrArray *names)
{
    EACH (const char, pattern, set->plain)
        EACH (const char, name, names)
            if (g_ascii_strcasecmp(pattern, name) == 0)
                return TRUE;
    return set->others->len && any_other_matches(set, names);
}
