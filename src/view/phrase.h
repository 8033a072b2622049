/* The digest's words. Every format says the same things, so they are put together once, here.
 * Results are newly allocated; NULL means that there is nothing to say. */
#pragma once

#include "config/config.h"
#include "judge/digest.h"

#define PHRASE_SHA_DIGITS 10

/* How times are told. */
typedef struct {
    GTimeZone *zone;
    const Window *window; /* within a window of a day, "03:12" is enough; may be NULL */
} TimeFormat;

/* "03:12" or "3 Mar 03:12" */
char *phrase_time(const TimeFormat *clock, gint64 moment);

/* "at 03:12" or "on 3 Mar at 03:12" */
char *phrase_at(const TimeFormat *clock, gint64 moment);

/* "3 Mar 2026, 00:00-24:00 UTC" */
char *phrase_period(const Window *window, GTimeZone *zone);

/* "Tue 3 Mar" or "2 Mar to 8 Mar" */
char *phrase_days(const Window *window, GTimeZone *zone);

/* "3 builders" */
char *phrase_count(gint64 count, const char *noun);

/* "a, b and 9 more", naming at most `most` of the strings. */
char *phrase_some(const GPtrArray *names, guint most);

/* "Compile error". Borrowed. */
const char *phrase_kind(CauseKind kind);

/* "TrackRanges.cpp:71" */
char *phrase_place(const Cause *cause);

/* The test or the place, then the summary. */
char *phrase_cause(const Cause *cause);

/* "reverted at 03:40 by #300391" */
char *phrase_resolution(const TimeFormat *clock, const Pull *pull);

/* The page of the PR or commit that resolved `pull`. */
char *phrase_resolution_url(const Pull *pull);

/* "green again since 04:12" or "still red on 3 of 11 builders", for const Report * by time. */
char *phrase_health(const TimeFormat *clock, const GPtrArray *reports);

/* Whether the builders were seen red within a day of the window's end. */
gboolean phrase_is_current(const TimeFormat *clock, const Health *health);

/* `text` as a sentence: with a capital and a full stop. Frees `text`, which may be NULL. */
char *phrase_sentence(char *text);

/* `path` in the configured site; NULL if there is none. Frees `path`. */
char *view_site_url(const Config *config, char *path);
