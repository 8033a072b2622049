#include "view/digest.h"

#include "base/list.h"

#include <string.h>

static void digest_count(Counts *counts, Verdict verdict)
{
    counts->reports++;
    counts->verdicts[verdict]++;
}

int digest_noise(const Counts *counts)
{
    return counts->verdicts[VERDICT_RECURRING] + counts->verdicts[VERDICT_MACHINE];
}

static void pull_entry_free(DigestPull *entry)
{
    g_ptr_array_unref(entry->failures);
    g_free(entry);
}

static void builder_free(DigestBuilder *builder)
{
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

static int compare_incidents(gconstpointer a, gconstpointer b)
{
    const Incident *first = a, *second = b;
    int order = COMPARE(failure_urgency_of_incident(first), failure_urgency_of_incident(second));
    order = order ? order : COMPARE(second->health.builders, first->health.builders);
    order = order ? order : COMPARE(first->first, second->first);
    return order ? order : strcmp(first->id, second->id);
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
        *builder = (DigestBuilder){report->builder, g_ptr_array_new(), {0}};
        g_hash_table_insert(builders, report->builder, builder);
        g_ptr_array_add(digest->builders, builder);
    }
    g_ptr_array_add(builder->reports, report);
    digest_count(&builder->counts, failure->verdict);
}

/* One mistake can fail many tests in a build. So the incident of a further cause is listed only if
 * it is a flake, or gives the failure its verdict. */
static void add_incidents(Digest *digest, GHashTable *seen, const Failure *failure,
                          const Report *report)
{
    EACH (const Cause, cause, report->causes) {
        const Incident *incident = selection_incident_of(digest->selection, report, cause);
        if (incident &&
            (g_str_equal(cause->id, failure->cause->id) ||
             incident->verdict == VERDICT_RECURRING) &&
            g_hash_table_add(seen, (gpointer)incident))
            g_ptr_array_add(digest->incidents, (gpointer)incident);
    }
    if (g_hash_table_add(seen, (gpointer)failure_incident(failure)))
        g_ptr_array_add(digest->incidents, (gpointer)failure_incident(failure));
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

/* A report on a PR is listed once: there, or else under the change that it is about. */
static gboolean is_listed_elsewhere(const Digest *digest, const Failure *failure)
{
    const Report *report = failure_first_report(failure);
    if (!failure->is_further || report_is_batch(report))
        return FALSE;
    EACH (const Failure, other, digest->failures)
        if (!other->is_further && g_ptr_array_find(other->reports, report, NULL))
            return TRUE;
    return FALSE;
}

static void arrange(Digest *digest)
{
    list_sort(digest->failures, compare_failures);
    g_autoptr(GHashTable) entries = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) incidents = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) builders = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (Failure, failure, digest->failures) {
        if (!is_listed_elsewhere(digest, failure))
            add_to_pull(digest, entries, failure);
        EACH (Report, report, failure->reports) {
            add_incidents(digest, incidents, failure, report);
            if (!g_hash_table_add(counted, report))
                continue;
            add_to_builder(digest, builders, failure, report);
            digest->reports++;
            digest->duplicates += report->duplicates;
        }
    }
    EACH (DigestBuilder, builder, digest->builders)
        list_sort(builder->reports, report_compare);
    list_sort(digest->builders, compare_builders);
    list_sort(digest->incidents, compare_incidents);
    close_window(digest);
}

Digest *digest_choose(const Selection *selection, const GPtrArray *failures, const Window *window,
                      DigestChooser choose, gconstpointer data)
{
    Digest *digest = g_new(Digest, 1);
    *digest = (Digest){.selection = selection,
                       .window = *window,
                       .failures = list_new(failure_free),
                       .pulls = list_new(pull_entry_free),
                       .incidents = g_ptr_array_new(),
                       .builders = list_new(builder_free)};
    EACH (const Failure, failure, failures) {
        Failure *part = NULL;
        EACH (Report, report, failure->reports) {
            Choice choice = choose(report, failure, data);
            if (choice == CHOICE_SKIP)
                continue;
            if (part)
                g_ptr_array_add(part->reports, report);
            else
                g_ptr_array_add(digest->failures, part = failure_new_like(failure, report));
            part->for_pull = part->for_pull || choice >= CHOICE_TAKE_FOR_PULL;
            part->own = part->own || choice == CHOICE_TAKE_AS_OWN;
        }
    }
    arrange(digest);
    return digest;
}

/* Of the many authors in a batch, only the culprit or the named suspects hear of it. */
static gboolean matches(const Filter *filter, const Report *report, const Failure *failure)
{
    const Sighting *sighting = failure->sighting;
    if (filter_has(filter, FILTER_AUTHOR) && incident_is_disowned(sighting))
        return FALSE;
    if (failure->verdict > VERDICT_UNCLEAR || !report_is_batch(report))
        return filter_matches_change(
            filter, report, failure->is_further ? sighting->pull : failure->pull, failure->verdict);
    EACH (const Suspect, suspect, sighting->suspects)
        if (filter_matches_change(filter, report, suspect->pull, sighting->verdict))
            return TRUE;
    return filter_matches_change(filter, report, sighting->pull, sighting->verdict);
}

Choice digest_match(const Filter *filter, const Report *report, const Failure *failure)
{
    if (filter && !filter_is_empty(filter) && !matches(filter, report, failure))
        return CHOICE_SKIP;
    if (filter && filter_has(filter, FILTER_AUTHOR))
        return CHOICE_TAKE_AS_OWN;
    return filter && (filter_has(filter, FILTER_PR) || filter_has(filter, FILTER_VERDICT))
               ? CHOICE_TAKE_FOR_PULL
               : CHOICE_TAKE;
}

typedef struct {
    const Selection *selection;
    DigestSpan span;
    const Filter *filter;
} SpanChoice;

static gboolean is_open_breakage(const Incident *incident)
{
    return incident_is_breakage(incident) && incident->state == STATE_OPEN;
}

static Choice choose_in_span(const Report *report, const Failure *failure, gconstpointer data)
{
    const SpanChoice *wanted = data;
    const Incident *incident = failure_incident(failure);
    gboolean in_background = g_hash_table_contains(wanted->selection->background, report);
    gboolean in_span = wanted->span == SPAN_WINDOW ? !in_background
                       : wanted->span == SPAN_EARLIER
                           ? in_background && incident_is_breakage(incident)
                           : is_open_breakage(incident);
    return in_span ? digest_match(wanted->filter, report, failure) : CHOICE_SKIP;
}

Digest *digest_filter(const Selection *selection, DigestSpan span, const Filter *filter)
{
    Window window = selection->window;
    if (span == SPAN_OPEN)
        window.since = WINDOW_NO_START;
    Digest *digest = digest_choose(selection, selection->failures, &window, choose_in_span,
                                   &(SpanChoice){selection, span, filter});
    for (guint i = digest->incidents->len; span == SPAN_OPEN && i-- > 0;)
        if (!is_open_breakage(digest->incidents->pdata[i]))
            g_ptr_array_remove_index(digest->incidents, i);
    return digest;
}

void digest_free(Digest *digest)
{
    g_ptr_array_unref(digest->builders);
    g_ptr_array_unref(digest->incidents);
    g_ptr_array_unref(digest->pulls);
    g_ptr_array_unref(digest->failures);
    g_free(digest);
}
