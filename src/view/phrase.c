#include "view/phrase.h"

#include "base/list.h"
#include "base/text.h"

#include <string.h>

#define LONGEST_DAY (25 * HOUR)

TimeFormat phrase_clock(const View *view)
{
    const Digest *digest = view->digest;
    return (TimeFormat){view->zone, view->only_open ? NULL : &digest->window,
                        digest->selection->as_of, FALSE};
}

static gboolean hour_is_enough(const TimeFormat *clock, gint64 moment)
{
    const Window *window = clock->window;
    return window && window->until - window->since <= LONGEST_DAY && moment >= window->since &&
           moment < window_end(window);
}

static char *format_time(const TimeFormat *clock, gint64 moment, const char *day, const char *at)
{
    g_autofree char *format = g_strconcat(hour_is_enough(clock, moment) ? "" : day, at, "%H:%M",
                                          clock->names_zone ? " %Z" : "", NULL);
    return moment_format(moment, clock->zone, format);
}

char *phrase_time(const TimeFormat *clock, gint64 moment)
{
    return format_time(clock, moment, "%-d %b ", "");
}

char *phrase_at(const TimeFormat *clock, gint64 moment)
{
    return format_time(clock, moment, "on %-d %b ", "at ");
}

static gboolean is_open(const Window *window)
{
    return window->since == WINDOW_NO_START || window->until == WINDOW_NO_END;
}

char *phrase_period(const Window *window, GTimeZone *zone)
{
    if (window->until == WINDOW_NO_END)
        return window->since ? moment_format(window->since, zone, "since %-d %b %Y %H:%M %Z")
                             : g_strdup("at any time");
    if (is_open(window))
        return moment_format(window->until, zone, "until %-d %b %Y %H:%M %Z");
    if (window->until - window->since < MINUTE)
        return moment_format(window->since, zone, "%-d %b %Y, %H:%M %Z");
    gint64 midnight = moment_on_day(window->since, zone, 1, 0);
    gboolean one_day = window->until <= midnight;
    g_autofree char *start =
        moment_format(window->since, zone, one_day ? "%-d %b %Y, %H:%M-" : "%-d %b %Y %H:%M to ");
    g_autofree char *end = moment_format(window->until, zone,
                                         window->until == midnight ? "24:00 %Z"
                                         : one_day                 ? "%H:%M %Z"
                                                                   : "%-d %b %Y %H:%M %Z");
    return g_strconcat(start, end, NULL);
}

static gboolean are_alike(gint64 one, gint64 other, GTimeZone *zone, const char *format)
{
    g_autofree char *first = moment_format(one, zone, format);
    g_autofree char *second = moment_format(other, zone, format);
    return g_str_equal(first, second);
}

char *phrase_days(const Window *window, GTimeZone *zone)
{
    if (is_open(window))
        return g_strdup("All time");
    gint64 end = MAX(window->since, window->until - 1);
    if (end < moment_on_day(window->since, zone, 1, 0))
        return moment_format(end, zone, "%a %-d %b");
    gboolean one_year = are_alike(window->since, end, zone, "%Y");
    const char *format = one_year ? "%-d %b" : "%-d %b %Y";
    g_autofree char *first = moment_format(
        window->since, zone, are_alike(window->since, end, zone, "%Y %m") ? "%-d" : format);
    g_autofree char *last = moment_format(end, zone, format);
    return g_strconcat(first, " to ", last, NULL);
}

char *phrase_count(gint64 count, const char *noun)
{
    return g_strdup_printf("%" G_GINT64_FORMAT " %s%s", count, noun, text_plural(count));
}

char *phrase_some(const GPtrArray *names, guint most)
{
    GString *words = g_string_new(NULL);
    guint named = MIN(names->len, most);
    for (guint i = 0; i < named; i++) {
        g_string_append(words, i == 0 ? "" : i + 1 == names->len ? " and " : ", ");
        g_string_append(words, names->pdata[i]);
    }
    if (named < names->len)
        g_string_append_printf(words, "%s%u more", named ? " and " : "", names->len - named);
    return g_string_free(words, FALSE);
}

char *phrase_pull_name(const char *name)
{
    return strchr(name, '#') ? g_strdup(name)
           : *name           ? g_strndup(name, PHRASE_SHA_DIGITS)
                             : g_strdup("no PR");
}

char *phrase_pull(const Pull *pull)
{
    g_autofree char *name = pull_name(pull);
    return phrase_pull_name(name);
}

char *phrase_pulls(const GPtrArray *pulls, guint most)
{
    g_autoptr(GPtrArray) labels = list_new(g_free);
    EACH (const Pull, pull, pulls)
        g_ptr_array_add(labels, phrase_pull(pull));
    return phrase_some(labels, most);
}

char *phrase_workers(const GPtrArray *workers)
{
    return workers->len == 1 ? g_strdup(workers->pdata[0]) : phrase_count(workers->len, "worker");
}

const char *phrase_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static char *name_what_broke(const Cause *cause)
{
    if (cause->test) {
        const char *suite_end = g_strrstr(cause->test, " :: ");
        /* A shard's name ends in numbers, which say nothing without the program's name. */
        const char *path = suite_end ? suite_end + strlen(" :: ") : cause->test;
        return g_strdup(suite_end && strchr(phrase_file_name(path), '.') ? phrase_file_name(path)
                                                                         : path);
    }
    if (cause->kind == KIND_LINK)
        return g_strdup("the link");
    if (cause->kind == KIND_CONFIGURE || cause->kind == KIND_DOCS)
        return g_strdup(cause->kind == KIND_DOCS ? "the docs" : "the CMake step");
    return g_strdup(cause->file ? phrase_file_name(cause->file) : "the build");
}

char *phrase_what_broke(const Cause *cause)
{
    g_autofree char *what = name_what_broke(cause);
    return cause->branch ? g_strdup_printf("%s (%s)", what, cause->branch) : g_steal_pointer(&what);
}

char *phrase_extent(const TimeFormat *clock, const Incident *incident)
{
    g_autofree char *count = phrase_count(incident->health.builders, "builder");
    g_autofree char *when = phrase_at(clock, incident->first);
    return g_strdup_printf("on %s, %s%s", count, incident->extent.reports > 1 ? "first " : "",
                           when);
}

const char *phrase_kind(const Cause *cause)
{
    static const char *const labels[] = {
        [KIND_COMPILE] = "Compile error",      [KIND_LINK] = "Link error",
        [KIND_CONFIGURE] = "Configure error",  [KIND_DOCS] = "Docs error",
        [KIND_TEST] = "Test failure",          [KIND_CRASH] = "Crash",
        [KIND_SANITIZER] = "Sanitizer report", [KIND_TIMEOUT] = "Timeout",
        [KIND_INFRA] = "Machine fault",        [KIND_UNKNOWN] = "Unexplained failure",
    };
    /* A message of which nothing tells the kind also has KIND_TEST. */
    return cause->kind == KIND_TEST && cause_is_vague(cause) ? "Failure" : labels[cause->kind];
}

char *phrase_place(const Cause *cause)
{
    if (!cause->file)
        return NULL;
    const char *name = phrase_file_name(cause->file);
    return cause->line ? g_strdup_printf("%s:%d", name, cause->line) : g_strdup(name);
}

char *phrase_cause(const Cause *cause)
{
    g_autofree char *place = cause->test ? g_strdup(cause->test) : phrase_place(cause);
    return place ? g_strconcat(place, ": ", cause->summary, NULL) : g_strdup(cause->summary);
}

char *phrase_commit(const Pull *pull, const Commit *commit)
{
    int pr = pull_number_of_commit(pull, commit);
    return pr ? g_strdup_printf("#%d", pr) : g_strndup(commit->sha, PHRASE_SHA_DIGITS);
}

static gboolean is_relanded(const Incident *incident)
{
    return incident_is_breakage(incident) && incident->state == STATE_REVERTED &&
           incident->lead->pull->outcome.resolution == RESOLUTION_RELANDED;
}

const Commit *phrase_closing_commit(const Incident *incident)
{
    return is_relanded(incident) ? incident->lead->pull->outcome.resolved_by : incident->closed_by;
}

char *phrase_closing(const TimeFormat *clock, const Incident *incident)
{
    if (!incident->closed_by)
        return NULL;
    const Commit *commit = phrase_closing_commit(incident);
    const char *action =
        is_relanded(incident) ? "reverted, then relanded" : phrase_state(incident->state);
    gboolean is_stated = incident->state == STATE_REVERTED || incident->state == STATE_FIXED;
    g_autofree char *who = phrase_commit(incident->lead->pull, commit);
    g_autofree char *when = clock && is_stated ? phrase_at(clock, commit->time) : NULL;
    return when ? g_strdup_printf("%s %s by %s", action, when, who)
                : g_strdup_printf("%s by %s", action, who);
}

const char *phrase_state(IncidentState state)
{
    static const char *const labels[] = {
        [STATE_OPEN] = "open",
        [STATE_REVERTED] = "reverted",
        [STATE_FIXED] = "fixed",
        [STATE_PROBABLY_FIXED] = "probably fixed",
        [STATE_DISABLED] = "test probably disabled",
        [STATE_GREEN] = "over",
        [STATE_STALE] = "no news for a week",
    };
    return labels[state];
}

static char *describe_red(const TimeFormat *clock, const Health *health, gint64 first,
                          HealthStyle style)
{
    GString *words = g_string_new("still red");
    if (health->builders > 1 && style == HEALTH_BRIEF)
        g_string_printf(words, "%d still red", health->red);
    else if (health->builders > 1)
        g_string_append_printf(words, " on %d of %d builders", health->red, health->builders);
    gint64 age = health->red_seen - first;
    g_autofree char *span = moment_describe_span(age);
    if (style != HEALTH_PLAIN && age >= (style == HEALTH_BRIEF ? DAY : HOUR))
        g_string_append_printf(words, " after %s", span);

    g_autofree char *when = phrase_at(clock, health->red_seen);
    if (health->red_seen < clock->as_of - PHRASE_RED_CURRENT)
        g_string_append_printf(words, " when last checked %s", when);
    return g_string_free(words, FALSE);
}

char *phrase_health_as(const TimeFormat *clock, const Health *health, gint64 first,
                       HealthStyle style)
{
    if (health->red)
        return describe_red(clock, health, first, style);
    if (!health->green)
        return NULL;
    g_autofree char *since = phrase_time(clock, health->green_since);
    if (health->green == health->builders)
        return g_strconcat("green again since ", since, NULL);
    if (style == HEALTH_BRIEF)
        return g_strdup_printf("%d green again", health->green);
    return g_strdup_printf("green again on %d of %d builders, the rest unknown", health->green,
                           health->builders);
}

char *phrase_health(const TimeFormat *clock, const GPtrArray *reports)
{
    Health health = incident_health(reports, NULL);
    return phrase_health_as(clock, &health, 0, HEALTH_PLAIN);
}

char *phrase_recovery(const TimeFormat *clock, const Recovery *recovery)
{
    Health health = {0};
    incident_count_builder(&health, recovery);
    return phrase_health_as(clock, &health, 0, HEALTH_PLAIN);
}

char *phrase_sentence(char *text)
{
    g_autofree char *words = text;
    return words && *words ? g_strdup_printf("%c%s.", g_ascii_toupper(*words), words + 1) : NULL;
}
