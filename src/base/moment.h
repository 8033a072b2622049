/* Points in time, as seconds since 1970 UTC in a gint64, and spans of time, as seconds. */
#pragma once

#include <glib.h>

#define MINUTE ((gint64)60)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)
#define WEEK (7 * DAY)

/* Reads "90s", "15m", "12h", "7d", "2w" or "1y", also spelled out ("7 days"). */
gboolean moment_parse_span(const char *text, gint64 *seconds);

/* Reads ISO 8601; a date alone is its midnight, and `zone` (NULL: UTC) stands in for a missing
 * offset. */
gboolean moment_parse_iso(const char *text, GTimeZone *zone, gint64 *moment);

/* Reads ISO 8601, "now", "today", "yesterday", or a span before `now`. Fails with ERROR_USAGE. */
gboolean moment_parse(const char *text, GTimeZone *zone, gint64 now, gint64 *moment,
                      GError **error);

/* Reads "HH:MM" as minutes after midnight. */
gboolean moment_parse_clock(const char *text, int *minutes);

/* The zone with this name, in any letter case. Fails with ERROR_USAGE. */
GTimeZone *moment_zone(const char *name, GError **error);

/* The moment at which the clock in `zone` shows `minutes` after midnight, `days` days after the
 * day of `moment`. A time that the clocks skip gives the end of the gap. */
gint64 moment_on_day(gint64 moment, GTimeZone *zone, int days, int minutes);

/* `moment` in `zone` (NULL: UTC). Moments outside the calendar are moved to its edge. */
GDateTime *moment_local(gint64 moment, GTimeZone *zone);

/* As g_date_time_format, with English names whatever the locale. */
char *moment_format(gint64 moment, GTimeZone *zone, const char *format);

/* "2026-03-03T04:12:00Z" */
char *moment_iso(gint64 moment);

/* "40 minutes", "5 hours", "3 days" */
char *moment_describe_span(gint64 seconds);
