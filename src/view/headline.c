#include "view/headline.h"

#include "base/list.h"
#include "base/text.h"
#include "view/builder_scope.h"
#include "view/caveats.h"
#include "view/phrase.h"

typedef struct {
    int topics[SECTION_COUNT];
    gboolean lacks_pull[SECTION_COUNT];
    int builds[SECTION_COUNT];
} TopicCounts;

static TopicCounts count_topics(const Outline *outline)
{
    TopicCounts counts = {0};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (const Topic, topic, outline->topics) {
        Section section = topic->section == SECTION_RESOLVED ? SECTION_HANDLED : topic->section;
        if (!topic->pull || g_hash_table_add(seen, (gpointer)topic->pull))
            counts.topics[section]++;
        counts.lacks_pull[section] |= !topic->pull || !topic->pull->number;
        EACH (const Failure, failure, topic->failures)
            counts.builds[section] += (int)failure->reports->len;
    }
    return counts;
}

static const char *describe_calm(const View *view)
{
    return caveats_cast_doubt(view) ? "nothing is known to need attention"
                                    : "nothing needs attention";
}

static char *describe_quiet(const View *view, const TopicCounts *counts)
{
    int noise = counts->builds[SECTION_RECURRING] + counts->builds[SECTION_MACHINE];
    int inherited = counts->builds[SECTION_INHERITED];
    if (view->only_open)
        return g_strdup(describe_calm(view));
    if (view->reverts && view->reverts->len)
        return g_strdup_printf("%u PR%s reverted", view->reverts->len,
                               text_plural(view->reverts->len));
    if (noise || inherited)
        return g_strdup_printf("%s, %d %s failure%s", describe_calm(view), noise + inherited,
                               !noise       ? "inherited"
                               : !inherited ? "recurring or machine"
                                            : "inherited or recurring",
                               text_plural(noise + inherited));
    if (view->too_late)
        return phrase_count(view->too_late, "late report");
    if (view->set_aside && view->set_aside->len)
        return phrase_count(view->set_aside->len, "unreadable report");
    Unlisted unlisted = builder_scope_unlisted(view, NULL);
    if (unlisted.all)
        return g_strdup_printf("%d failed build%s, %s", unlisted.all, text_plural(unlisted.all),
                               unlisted.nothing_new == unlisted.all ? "nothing new"
                                                                    : "with no report");
    return g_strdup(view->filter && view->filtered ? "no matching failures"
                                                   : "no failures reported");
}

char *headline_of(const View *view)
{
    static const char *const words[] = {
        [SECTION_ATTENTION] = "need attention", [SECTION_STILL_RED] = "still red",
        [SECTION_UNCLEAR] = "unclear",          [SECTION_STALE] = "with no news",
        [SECTION_IN_HAND] = "in hand",          [SECTION_HANDLED] = "handled",
    };
    TopicCounts counts = count_topics(view->outline);
    g_autoptr(GPtrArray) parts = list_new(g_free);
    for (Section section = 0; section <= SECTION_HANDLED; section++) {
        int count = counts.topics[section];
        g_autofree char *subject =
            parts->len ? g_strdup_printf("%d", count)
                       : phrase_count(count, counts.lacks_pull[section] ? "breakage" : "PR");
        gboolean needs = section == SECTION_ATTENTION && count == 1;
        if (count)
            g_ptr_array_add(
                parts, g_strjoin(" ", subject, needs ? "needs attention" : words[section], NULL));
    }
    return parts->len ? list_join(parts, ", ") : describe_quiet(view, &counts);
}
