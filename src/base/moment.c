#include "base/moment.h"

#include "base/error.h"
#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

#define LAST_MOMENT G_GINT64_CONSTANT(253370764800) /* a year before GDateTime ends */

gboolean moment_parse_span(const char *text, gint64 *seconds)
{
    static Pattern span = PATTERN("(?i)^(\\d{1,6}) ?(s|secs?|seconds?|m|mins?|minutes?|h|hours?|"
                                  "d|days?|w|weeks?|y|years?)$");
    static const char letters[] = "smhdwy";
    static const gint64 units[] = {1, MINUTE, HOUR, DAY, WEEK, 365 * DAY};
    g_autoptr(Match) match = pattern_match(&span, text);
    if (!match)
        return FALSE;
    g_autofree char *unit = pattern_group(match, 2);
    *seconds = pattern_number(match, 1) * units[strchr(letters, g_ascii_tolower(*unit)) - letters];
    return TRUE;
}

static void append_complete_time(const Match *parts, GString *out, G_GNUC_UNUSED gpointer data)
{
    g_autofree char *day = pattern_group(parts, 1), *minute = pattern_group(parts, 2);
    g_autofree char *second = pattern_group(parts, 3);
    g_string_append_printf(out, "%sT%s%s", day, minute ? minute : "00:00", second ? second : ":00");
}

gboolean moment_parse_iso(const char *text, GTimeZone *zone, gint64 *moment)
{
    /* GLib insists on a time with seconds, and on capitals. */
    static Pattern parts = PATTERN("^([\\d-]{10})(?:[T ](\\d\\d:\\d\\d)(:[\\d.,]+)? ?)?");
    g_autofree char *capitals = g_ascii_strup(text, -1);
    g_autofree char *complete = pattern_replace_with(&parts, capitals, append_complete_time, NULL);
    g_autoptr(GTimeZone) fallback = zone ? g_time_zone_ref(zone) : g_time_zone_new_utc();
    g_autoptr(GDateTime) parsed = g_date_time_new_from_iso8601(complete, fallback);
    if (parsed)
        *moment = g_date_time_to_unix(parsed);
    return parsed != NULL;
}

gboolean moment_parse(const char *text, GTimeZone *zone, gint64 now, gint64 *moment, GError **error)
{
    static const char *const days_back[] = {"today", "yesterday", NULL};
    int day = text_choice(text, days_back);
    gint64 span = 0;
    if (day >= 0)
        *moment = moment_on_day(now, zone, -day, 0);
    else if (g_ascii_strcasecmp(text, "now") == 0 || moment_parse_span(text, &span))
        *moment = MAX(now - span, 0);
    else if (!moment_parse_iso(text, zone, moment))
        return error_set(error, ERROR_USAGE,
                         "\"%s\" is not a time; write 2026-03-03, 2026-03-03T04:12Z, 12h or 7d",
                         text);
    return TRUE;
}

gboolean moment_parse_clock(const char *text, int *minutes)
{
    static Pattern clock = PATTERN("^([01]?\\d|2[0-3]):([0-5]\\d)(?::00)?$");
    g_autoptr(Match) match = pattern_match(&clock, text);
    if (match)
        *minutes = (int)(pattern_number(match, 1) * 60 + pattern_number(match, 2));
    return match != NULL;
}

/* "america/new_york" as "America/New_York". */
static char *capitalise_words(const char *name)
{
    char *spelled = g_ascii_strdown(name, -1);
    for (char *at = spelled; *at; at++)
        if (at == spelled || strchr("/_-", at[-1]))
            *at = g_ascii_toupper(*at);
    return spelled;
}

GTimeZone *moment_zone(const char *name, GError **error)
{
    /* GLib would also open any path, and read "UTC+2" the POSIX way: two hours west. */
    static Pattern plausible = PATTERN("^(?:[A-Za-z_]{1,20}(?:/[\\w+-]{1,30}){0,2}|"
                                       "[A-Z]{3}\\d[A-Z]{3}|[-+]\\d\\d:?\\d\\d)\\z");
    GTimeZone *zone = NULL;
    if (pattern_test(&plausible, name)) {
        g_autofree char *capitalised = capitalise_words(name);
        g_autofree char *upper = g_ascii_strup(name, -1);
        const char *spellings[] = {name, capitalised, upper};
        for (gsize i = 0; !zone && i < G_N_ELEMENTS(spellings); i++)
            zone = g_time_zone_new_identifier(spellings[i]);
    }
    if (!zone)
        error_set(
            error, ERROR_USAGE,
            "unknown time zone \"%s\"; zones are named after their largest city, as in Europe/Berlin or America/Los_Angeles",
            name);
    return zone;
}

GDateTime *moment_local(gint64 moment, GTimeZone *zone)
{
    g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(CLAMP(moment, 0, LAST_MOMENT));
    return zone ? g_date_time_to_timezone(utc, zone) : g_steal_pointer(&utc);
}

gint64 moment_on_day(gint64 moment, GTimeZone *zone, int days, int minutes)
{
    g_autoptr(GDateTime) local = moment_local(moment, zone);
    gint64 wall = g_date_time_to_unix(local) + g_date_time_get_utc_offset(local) / G_USEC_PER_SEC;
    wall = wall - (wall % DAY + DAY) % DAY + days * DAY + minutes * MINUTE;
    if (!zone)
        return wall;
    /* If the clocks show this time twice, daylight time gives the earlier one. */
    int interval = g_time_zone_adjust_time(zone, G_TIME_TYPE_DAYLIGHT, &wall);
    return wall - g_time_zone_get_offset(zone, interval);
}

char *moment_format(gint64 moment, GTimeZone *zone, const char *format)
{
    /* The names are English because the program never sets LC_TIME. */
    g_autoptr(GDateTime) local = moment_local(moment, zone);
    return g_date_time_format(local, format);
}

char *moment_iso(gint64 moment)
{
    g_autoptr(GDateTime) utc = moment_local(moment, NULL);
    return g_date_time_format_iso8601(utc);
}

char *moment_describe_span(gint64 seconds)
{
    gint64 unit = seconds >= 2 * DAY ? DAY : seconds >= 2 * HOUR ? HOUR : MINUTE;
    gint64 count = MAX(seconds / unit, 1);
    const char *name = unit == DAY ? "day" : unit == HOUR ? "hour" : "minute";
    return g_strdup_printf("%" G_GINT64_FORMAT " %s%s", count, name, text_plural(count));
}
