#include "view/noise.h"

#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "view/flake_rate.h"
#include "view/note_card.h"

#include <string.h>

#define NAMED 3
#define SUMMARY_CHARS 100
#define NAME_CHARS 50
#define FLAKES_COLUMNS 63 /* between "Flakes: " and "12 more" */

typedef struct {
    const Incident *incident;
    FlakeRate rate;
} RankedFlake;

static int compare_flakes(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const RankedFlake *)b)->rate.all, ((const RankedFlake *)a)->rate.all);
}

/* Returns RankedFlake *, first the one that failed the most builds. */
static GPtrArray *rank_flakes(const View *view)
{
    GPtrArray *flakes = list_new(g_free);
    EACH (const Incident, incident, view->digest->incidents) {
        if (incident->verdict != VERDICT_RECURRING)
            continue;
        RankedFlake flake = {incident, flake_rate_of(view->digest->selection, incident)};
        g_ptr_array_add(flakes, g_memdup2(&flake, sizeof flake));
    }
    list_sort(flakes, compare_flakes);
    return flakes;
}

static gboolean is_new(const View *view, const Incident *flake)
{
    const Window *asked = &view->digest->selection->window;
    return asked->since != WINDOW_NO_START && flake->recognised >= view->digest->window.since;
}

static gboolean has_recent_note(const View *view, const Incident *flake)
{
    EACH (const Note, note, flake->notes)
        if (note->time >= view->digest->window.since)
            return TRUE;
    return FALSE;
}

static char *name_of(const Cause *cause)
{
    return cause->test || cause->file ? phrase_what_broke(cause)
                                      : text_truncate(cause->summary, NAME_CHARS);
}

/* Takes `clause`, which may be NULL. */
static void add_clause(GPtrArray *clauses, char *clause)
{
    if (clause)
        g_ptr_array_add(clauses, clause);
}

/* "TestLaunch.py (9 of 61 builds, issue 4711)" */
static char *describe_briefly(const View *view, const RankedFlake *flake)
{
    const Incident *incident = flake->incident;
    g_autoptr(GPtrArray) clauses = list_new(g_free);
    add_clause(clauses, is_new(view, incident) ? g_strdup("new") : NULL);
    add_clause(clauses, flake_rate_describe(&flake->rate));
    add_clause(clauses, phrase_closing(NULL, incident));
    TimeFormat clock = phrase_clock(view);
    if (has_recent_note(view, incident))
        add_clause(clauses, note_card_describe(&clock, incident));
    else
        EACH (const Note, note, incident->notes)
            if (note->action == NOTE_ISSUE)
                add_clause(clauses, g_strdup_printf("issue %d", note->value));
    g_autofree char *name = name_of(incident->lead->cause), *said = list_join(clauses, ", ");
    return clauses->len ? g_strdup_printf("%s (%s)", name, said) : g_steal_pointer(&name);
}

/* Names the worst that fit a line, and those that are news. */
static char *describe_flakes(const View *view, const GPtrArray *flakes)
{
    g_autoptr(GPtrArray) parts = list_new(g_free);
    int news = 0;
    gsize width = 0;
    EACH (const RankedFlake, flake, flakes) {
        gboolean is_news = is_new(view, flake->incident) || has_recent_note(view, flake->incident);
        g_autofree char *part = describe_briefly(view, flake);
        width += strlen(part) + strlen(", ");
        if (!parts->len || width <= FLAKES_COLUMNS || (is_news && news++ < NAMED))
            g_ptr_array_add(parts, g_steal_pointer(&part));
    }
    if (parts->len < flakes->len)
        g_ptr_array_add(parts, g_strdup_printf("%u more", flakes->len - parts->len));
    g_autofree char *all = list_join(parts, ", ");
    return g_strconcat(flakes->len == 1 ? "Flake: " : "Flakes: ", all, NULL);
}

static char *describe_fully(const View *view, const RankedFlake *flake)
{
    const Incident *incident = flake->incident;
    const Cause *cause = incident->lead->cause;
    TimeFormat clock = phrase_clock(view);
    g_autofree char *names = phrase_some(incident->extent.builders, 1);
    g_autoptr(GPtrArray) clauses = list_new(g_free);
    add_clause(clauses, flake_rate_describe_fully(&flake->rate));
    add_clause(clauses, g_strconcat(is_new(view, incident) ? "new, on " : "on ", names, NULL));
    add_clause(clauses, phrase_closing(NULL, incident));
    add_clause(clauses, note_card_describe(&clock, incident));
    g_autofree char *all = phrase_cause(cause), *said = list_join(clauses, "; ");
    g_autofree char *what = cause->test ? g_strdup(cause->test) : text_truncate(all, SUMMARY_CHARS);
    return g_strconcat(what, ": ", said, NULL);
}

static gboolean asks_for_flakes(const Filter *filter)
{
    EACH (const char, pattern, filter->values[FILTER_VERDICT])
        if (text_matches(pattern, verdict_names[VERDICT_RECURRING]))
            return TRUE;
    return FALSE;
}

static gboolean is_flake_report(const View *view)
{
    for (guint i = 0; view->rules && i < view->rules->len; i++)
        if (asks_for_flakes(((const Rule *)view->rules->pdata[i])->filter))
            return TRUE;
    return view->filter && asks_for_flakes(view->filter);
}

static void add_flakes(GPtrArray *lines, const View *view, int most)
{
    g_autoptr(GPtrArray) flakes = rank_flakes(view);
    if (!is_flake_report(view)) {
        add_clause(lines, flakes->len ? describe_flakes(view, flakes) : NULL);
        return;
    }
    guint shown = MIN(flakes->len, (guint)MAX(most, NAMED));
    for (guint i = 0; i < shown; i++)
        g_ptr_array_add(lines, describe_fully(view, flakes->pdata[i]));
    add_clause(lines, shown < flakes->len ? phrase_count(flakes->len - shown, "more flake") : NULL);
}

static char *describe_machine(const Topic *topic)
{
    g_autoptr(GPtrArray) reports = outline_chosen_reports(topic);
    g_autoptr(GPtrArray) names = report_workers(reports);
    g_autofree char *workers = phrase_workers(names), *hits = phrase_count(reports->len, "build");
    /* Each tool puts its own words before the system's. */
    static Pattern last_clause = PATTERN(": ((?:[^: ]+ ){2,}[^: ]+)$");
    const char *whole = report_main_cause(reports->pdata[0])->summary;
    g_autofree char *last = pattern_capture(&last_clause, whole, 1);
    g_autofree char *summary = text_truncate(last ? last : whole, SUMMARY_CHARS);
    return g_strdup_printf("%s lost %s: %s", workers, hits, summary);
}

static void add_machines(GPtrArray *lines, const View *view)
{
    int count = 0;
    EACH (const Topic, topic, view->outline->topics)
        if (topic->section == SECTION_MACHINE && count++ < NAMED)
            g_ptr_array_add(lines, describe_machine(topic));
    if (count > NAMED)
        g_ptr_array_add(lines, phrase_sentence(phrase_count(count - NAMED, "more machine fault")));
}

/* So that the reader knows that the red mail about these PRs was seen. */
static char *describe_own_hits(const View *view, int most)
{
    g_autoptr(GPtrArray) hits = list_new(g_free);
    EACH (const Failure, failure, view->digest->failures) {
        gboolean is_own = failure->own || (failure->for_pull && !is_flake_report(view));
        if (!is_own || failure->verdict < VERDICT_RECURRING || !failure->pull->number)
            continue;
        g_autofree char *pull = phrase_pull(failure->pull);
        g_autofree char *what = failure->verdict == VERDICT_MACHINE ? g_strdup("machine trouble")
                                                                    : name_of(failure->cause);
        g_autofree char *hit = g_strdup_printf("%s (%s)", pull, what);
        list_add_string_once(hits, hit);
    }
    g_autofree char *some = phrase_some(hits, most);
    return hits->len && most ? g_strconcat("Seen, and put down to noise: ", some, NULL) : NULL;
}

GPtrArray *noise_lines(const View *view, int names)
{
    GPtrArray *lines = list_new(g_free);
    add_flakes(lines, view, names);
    add_machines(lines, view);
    add_clause(lines, describe_own_hits(view, names));
    return lines;
}
