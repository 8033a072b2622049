#include "view/left_out.h"

#include "base/list.h"
#include "base/text.h"
#include "view/phrase.h"

LeftOut left_out_new(void)
{
    return (LeftOut){.pulls = g_ptr_array_new(), .resolved = g_ptr_array_new()};
}

void left_out_add(LeftOut *left_out, const Topic *topic, const Incident *incident)
{
    if (topic->section == SECTION_RESOLVED) {
        if (!incident)
            g_ptr_array_add(left_out->resolved, (gpointer)topic->pull);
        return;
    }
    EACH (const Failure, failure, topic->failures) {
        if (incident && failure_incident(failure) != incident)
            continue;
        left_out->builds += (int)failure->reports->len;
        left_out->urgent += failure_urgency(failure) == URGENCY_ATTENTION;
        if (failure->pull->number)
            g_ptr_array_add(left_out->pulls, (gpointer)failure->pull);
    }
}

static char *describe_builds(const LeftOut *left_out, int names)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pulls = g_ptr_array_new();
    EACH (Pull, pull, left_out->pulls)
        if (g_hash_table_add(seen, pull))
            g_ptr_array_add(pulls, pull);
    GString *words = g_string_new(NULL);
    g_string_printf(words, "%d failed build%s on %u PR%s", left_out->builds,
                    text_plural(left_out->builds), pulls->len, text_plural(pulls->len));
    if (left_out->urgent)
        g_string_append_printf(words, ", with %d failure%s needing attention", left_out->urgent,
                               text_plural(left_out->urgent));
    g_autofree char *numbers = phrase_pulls(pulls, names);
    if (pulls->len && names)
        g_string_append_printf(words, " (%s)", numbers);
    return g_string_free(words, FALSE);
}

char *left_out_finish(LeftOut *left_out, int names)
{
    g_autoptr(GPtrArray) parts = list_new(g_free);
    if (left_out->builds)
        g_ptr_array_add(parts, describe_builds(left_out, names));
    g_autofree char *resolved = phrase_pulls(left_out->resolved, names);
    if (*resolved)
        g_ptr_array_add(parts, g_strconcat("the reverts or fixes of ", resolved, NULL));
    if (left_out->rows)
        g_ptr_array_add(parts, g_strdup_printf("the figures of %d builder%s", left_out->rows,
                                               text_plural(left_out->rows)));
    g_ptr_array_unref(left_out->pulls);
    g_ptr_array_unref(left_out->resolved);
    g_autofree char *all = list_join(parts, "; ");
    return parts->len ? g_strdup_printf("Left out to keep this mail small: %s.", all) : NULL;
}
