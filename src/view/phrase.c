#include "view/phrase.h"

#include "base/text.h"

#include <string.h>

#define LONGEST_DAY (25 * HOUR)

static gboolean hour_is_enough(const TimeFormat *clock, gint64 moment)
{
    const Window *window = clock->window;
    return window && window->until - window->since <= LONGEST_DAY && moment >= window->since &&
           moment < window_end(window);
}

char *phrase_time(const TimeFormat *clock, gint64 moment)
{
    return moment_format(moment, clock->zone,
                         hour_is_enough(clock, moment) ? "%H:%M" : "%-d %b %H:%M");
}

char *phrase_at(const TimeFormat *clock, gint64 moment)
{
    return moment_format(moment, clock->zone,
                         hour_is_enough(clock, moment) ? "at %H:%M" : "on %-d %b at %H:%M");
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

char *phrase_days(const Window *window, GTimeZone *zone)
{
    if (is_open(window))
        return g_strdup("All time");
    if (window->until - window->since <= LONGEST_DAY)
        return moment_format(window->since + (window->until - window->since) / 2, zone,
                             "%a %-d %b");
    g_autofree char *first = moment_format(window->since, zone, "%-d %b");
    g_autofree char *last = moment_format(window->until - 1, zone, "%-d %b");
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

const char *phrase_kind(CauseKind kind)
{
    static const char *const labels[] = {
        [KIND_COMPILE] = "Compile error",      [KIND_LINK] = "Link error",
        [KIND_CONFIGURE] = "Configure error",  [KIND_DOCS] = "Docs error",
        [KIND_TEST] = "Test failure",          [KIND_CRASH] = "Crash",
        [KIND_SANITIZER] = "Sanitizer report", [KIND_TIMEOUT] = "Timeout",
        [KIND_INFRA] = "Machine fault",        [KIND_UNKNOWN] = "Unexplained failure",
    };
    return labels[kind];
}

char *phrase_place(const Cause *cause)
{
    if (!cause->file)
        return NULL;
    const char *slash = strrchr(cause->file, '/');
    const char *name = slash ? slash + 1 : cause->file;
    return cause->line ? g_strdup_printf("%s:%d", name, cause->line) : g_strdup(name);
}

char *phrase_cause(const Cause *cause)
{
    g_autofree char *place = cause->test ? g_strdup(cause->test) : phrase_place(cause);
    return place ? g_strconcat(place, ": ", cause->summary, NULL) : g_strdup(cause->summary);
}

char *phrase_resolution(const TimeFormat *clock, const Pull *pull)
{
    if (!pull->resolved_by)
        return NULL;
    g_autofree char *when = phrase_at(clock, pull->resolved_by->time);
    g_autofree char *who = pull->resolved_by_pr
                               ? g_strdup_printf("#%d", pull->resolved_by_pr)
                               : g_strndup(pull->resolved_by->sha, PHRASE_SHA_DIGITS);
    return g_strdup_printf("%s%s %s by %s",
                           pull->resolution == RESOLUTION_RELANDED ? "reverted, then " : "",
                           verdict_resolution_names[pull->resolution], when, who);
}

char *phrase_resolution_url(const Pull *pull)
{
    const char *pulls = pull->url && pull->resolved_by ? g_strrstr(pull->url, "/pull/") : NULL;
    if (!pulls)
        return NULL;
    int length = (int)(pulls - pull->url);
    return pull->resolved_by_pr
               ? g_strdup_printf("%.*s/pull/%d", length, pull->url, pull->resolved_by_pr)
               : g_strdup_printf("%.*s/commit/%s", length, pull->url, pull->resolved_by->sha);
}

/* Buildbot is not asked for ever, so an old answer says how old it is. */
static char *describe_red(const TimeFormat *clock, const Health *health)
{
    GString *words = g_string_new("still red");
    if (health->builders > 1)
        g_string_append_printf(words, " on %d of %d builders", health->red, health->builders);
    g_autofree char *when = phrase_at(clock, health->red_seen);
    if (!phrase_is_current(clock, health))
        g_string_append_printf(words, " when last checked %s", when);
    return g_string_free(words, FALSE);
}

gboolean phrase_is_current(const TimeFormat *clock, const Health *health)
{
    return clock->window && health->red_seen >= clock->window->until - DAY;
}

char *phrase_health(const TimeFormat *clock, const GPtrArray *reports)
{
    Health health = failure_health(reports);
    if (health.red)
        return describe_red(clock, &health);
    if (!health.green)
        return NULL;
    g_autofree char *since = phrase_time(clock, health.green_since);
    if (health.green == health.builders)
        return g_strconcat("green again since ", since, NULL);
    return g_strdup_printf("green again on %d of %d builders, the rest unknown", health.green,
                           health.builders);
}

char *phrase_sentence(char *text)
{
    g_autofree char *words = text;
    return words && *words ? g_strdup_printf("%c%s.", g_ascii_toupper(*words), words + 1) : NULL;
}

char *view_site_url(const Config *config, char *path)
{
    g_autofree char *relative = path;
    const char *site = config->site.url;
    return site ? g_strconcat(site, g_str_has_suffix(site, "/") ? "" : "/", relative, NULL) : NULL;
}
