#include "judge/digest.h"

#include "base/list.h"

#include <string.h>

static void pull_entry_free(DigestPull *entry)
{
    g_ptr_array_unref(entry->failures);
    g_free(entry);
}

static void builder_free(DigestBuilder *builder)
{
    g_ptr_array_unref(builder->failures);
    g_ptr_array_unref(builder->reports);
    g_free(builder);
}

static int compare_failures(gconstpointer a, gconstpointer b)
{
    const Failure *first = a, *second = b;
    int order = COMPARE(failure_urgency(first), failure_urgency(second));
    order = order ? order : COMPARE(second->reports->len, first->reports->len);
    return order ? order
                 : report_compare(failure_first_report(first), failure_first_report(second));
}

static int compare_builders(gconstpointer a, gconstpointer b)
{
    const DigestBuilder *first = a, *second = b;
    int order = COMPARE(second->reports->len, first->reports->len);
    return order ? order : strcmp(first->name, second->name);
}

static void add_to_pull(Digest *digest, GHashTable *entries, Failure *failure)
{
    DigestPull *entry = g_hash_table_lookup(entries, failure->pull);
    if (!entry) {
        entry = g_new(DigestPull, 1);
        *entry = (DigestPull){failure->pull, g_ptr_array_new()};
        g_hash_table_insert(entries, (gpointer)failure->pull, entry);
        g_ptr_array_add(digest->pulls, entry);
        digest->prs += failure->pull->number != 0;
    }
    g_ptr_array_add(entry->failures, failure);
}

static void add_to_builder(Digest *digest, GHashTable *builders, const Failure *failure,
                           Report *report)
{
    DigestBuilder *builder = g_hash_table_lookup(builders, report->builder);
    if (!builder) {
        builder = g_new(DigestBuilder, 1);
        *builder = (DigestBuilder){report->builder, list_new(failure_free), g_ptr_array_new(), {0}};
        g_hash_table_insert(builders, report->builder, builder);
        g_ptr_array_add(digest->builders, builder);
    }
    Failure *part = failure_new_like(failure);
    g_ptr_array_add(part->reports, report);
    g_ptr_array_add(builder->failures, part);
    g_ptr_array_add(builder->reports, report);
    builder->verdicts[failure->verdict]++;
}

static void close_window(Digest *digest)
{
    gint64 first = G_MAXINT64, last = 0;
    EACH (const Failure, failure, digest->failures) {
        const Report *latest = failure->reports->pdata[failure->reports->len - 1];
        first = MIN(first, failure_first_report(failure)->time);
        last = MAX(last, latest->time);
    }
    if (digest->reports && digest->window.since == WINDOW_NO_START)
        digest->window.since = first;
    if (digest->reports && digest->window.until == WINDOW_NO_END)
        digest->window.until = last + 1;
}

/* Takes `failures`. */
static Digest *arrange(GPtrArray *failures, const Window *window)
{
    Digest *digest = g_new(Digest, 1);
    *digest = (Digest){.window = *window,
                       .failures = failures,
                       .pulls = list_new(pull_entry_free),
                       .builders = list_new(builder_free)};
    list_sort(failures, compare_failures);
    g_autoptr(GHashTable) entries = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) builders = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (Failure, failure, failures) {
        add_to_pull(digest, entries, failure);
        EACH (Report, report, failure->reports) {
            add_to_builder(digest, builders, failure, report);
            digest->reports++;
            digest->duplicates += report->duplicates;
        }
    }
    EACH (DigestBuilder, builder, digest->builders)
        list_sort(builder->reports, report_compare);
    list_sort(digest->builders, compare_builders);
    close_window(digest);
    return digest;
}

static Digest *choose_among(const GPtrArray *failures, const Window *window, DigestChooser choose,
                            gpointer data)
{
    GPtrArray *chosen = list_new(failure_free);
    EACH (const Failure, failure, failures) {
        Failure *part = NULL;
        EACH (Report, report, failure->reports) {
            Choice choice = choose(report, failure, data);
            if (choice == CHOICE_SKIP)
                continue;
            if (!part) {
                part = failure_new_like(failure);
                g_ptr_array_add(chosen, part);
            }
            part->own = part->own || choice == CHOICE_TAKE_AS_OWN;
            g_ptr_array_add(part->reports, report);
        }
    }
    return arrange(chosen, window);
}

Digest *digest_choose(const Analysis *analysis, const Window *window, DigestChooser choose,
                      gpointer data)
{
    return choose_among(analysis->failures, window, choose, data);
}

static Choice choose_by_filter(const Report *report, const Failure *failure, gpointer filter)
{
    return !filter || filter_matches(filter, report, failure->pull, failure->verdict) ? CHOICE_TAKE
                                                                                      : CHOICE_SKIP;
}

Digest *digest_filter(const Analysis *analysis, const Filter *filter)
{
    return digest_choose(analysis, &analysis->evidence->window, choose_by_filter, (gpointer)filter);
}

Digest *digest_of_failures(const GPtrArray *failures, const Window *window)
{
    return choose_among(failures, window, choose_by_filter, NULL);
}

void digest_free(Digest *digest)
{
    g_ptr_array_unref(digest->builders);
    g_ptr_array_unref(digest->pulls);
    g_ptr_array_unref(digest->failures);
    g_free(digest);
}
