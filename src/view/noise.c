#include "view/noise.h"

#include "base/list.h"
#include "base/text.h"
#include "view/note_card.h"
#include "view/phrase.h"

#define LINES_OF_A_KIND 3
#define SUMMARY_CHARS 100
#define BUILDERS_NAMED 1

/* The PRs that the topics' failures are on, as const Pull *, by number. */
static GPtrArray *pulls_hit(const GPtrArray *topics)
{
    GPtrArray *pulls = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (const Topic, topic, topics)
        EACH (const Failure, failure, topic->failures)
            if (failure->pull->number && g_hash_table_add(seen, (gpointer)failure->pull))
                g_ptr_array_add(pulls, (gpointer)failure->pull);
    list_sort(pulls, pull_compare);
    return pulls;
}

/* "11 PRs", or "2 builds" if those have no PR. */
static char *count_hits(const GPtrArray *topics)
{
    g_autoptr(GPtrArray) pulls = pulls_hit(topics);
    guint builds = 0;
    EACH (const Topic, topic, topics)
        EACH (const Failure, failure, topic->failures)
            builds += failure->reports->len;
    return pulls->len ? phrase_count(pulls->len, "PR") : phrase_count(builds, "build");
}

static char *describe_new_flake(const View *view, const Incident *flake)
{
    TimeFormat clock = phrase_clock(view);
    const Cause *cause = flake->lead->cause;
    g_autofree char *all = phrase_cause(cause);
    g_autofree char *what = cause->test ? g_strdup(cause->test) : text_truncate(all, SUMMARY_CHARS);
    g_autofree char *names = phrase_some(flake->extent.builders, BUILDERS_NAMED);
    g_autofree char *closing = phrase_closing(NULL, flake);
    g_autofree char *notes = note_card_describe(&clock, flake);
    return g_strdup_printf("New flake: %s%s on %s%s%s%s%s", what,
                           cause->test && cause->kind == KIND_TIMEOUT ? " times out" : "", names,
                           closing ? "; " : "", closing ? closing : "", notes ? "; " : "",
                           notes ? notes : "");
}

static char *describe_machine(const Topic *topic)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, (gpointer)topic);
    g_autoptr(GPtrArray) reports = outline_chosen_reports(topic);
    g_autoptr(GPtrArray) names = report_workers(reports);
    g_autofree char *workers = phrase_workers(names);
    g_autofree char *hits = count_hits(alone);
    g_autofree char *summary =
        text_truncate(report_main_cause(reports->pdata[0])->summary, SUMMARY_CHARS);
    return g_strdup_printf("Machine trouble on %s hit %s: %s", workers, hits, summary);
}

static void add_count(GPtrArray *lines, const GPtrArray *topics, const char *noun)
{
    g_autofree char *count = phrase_count(topics->len, noun);
    g_autofree char *hits = count_hits(topics);
    if (topics->len)
        g_ptr_array_add(lines, g_strdup_printf("%s hit %s.", count, hits));
}

static gboolean is_new(const View *view, const Incident *flake)
{
    const Window *asked = &view->digest->selection->window;
    return flake->notes->len ||
           (asked->since != WINDOW_NO_START && flake->recognised >= view->digest->window.since);
}

GPtrArray *noise_lines(const View *view, int names)
{
    GPtrArray *lines = list_new(g_free), *machine_lines = list_new(g_free);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    g_autoptr(GPtrArray) ended = g_ptr_array_new();
    g_autoptr(GPtrArray) more_machines = g_ptr_array_new();
    EACH (Topic, topic, view->outline->topics) {
        if (topic->section != SECTION_RECURRING && topic->section != SECTION_MACHINE)
            continue;
        g_ptr_array_add(all, topic);
        if (topic->section == SECTION_MACHINE && machine_lines->len < LINES_OF_A_KIND)
            g_ptr_array_add(machine_lines, describe_machine(topic));
        else if (topic->section == SECTION_MACHINE)
            g_ptr_array_add(more_machines, topic);
        else if (is_new(view, outline_lead(topic)) && lines->len < LINES_OF_A_KIND)
            g_ptr_array_add(lines, describe_new_flake(view, outline_lead(topic)));
        else
            g_ptr_array_add(outline_lead(topic)->closed_by ? ended : known, topic);
    }
    add_count(lines, known, lines->len == LINES_OF_A_KIND ? "more flake" : "known flake");
    add_count(lines, ended, "ended flake");
    g_ptr_array_extend_and_steal(lines, machine_lines);
    add_count(lines, more_machines, "more machine fault");

    g_autoptr(GPtrArray) pulls = pulls_hit(all);
    g_autofree char *numbers = phrase_pulls(pulls, names);
    if (view->filtered && pulls->len && names)
        g_ptr_array_add(lines, g_strdup_printf("Seen, and put down to noise: %s", numbers));
    return lines;
}
