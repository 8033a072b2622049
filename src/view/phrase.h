/* The digest's words. Every format says the same things, so they are put together once, here.
 * Results are newly allocated; NULL means that there is nothing to say. */
#pragma once

#include "view/view.h"

#define PHRASE_SHA_DIGITS 10

/* An answer from Buildbot that is older than this is given with its time. */
#define PHRASE_RED_CURRENT DAY

/* How times are told. */
typedef struct {
    GTimeZone *zone;
    const Window *window; /* within a window of a day, "03:12" is enough; may be NULL */
    gint64 as_of;
    gboolean names_zone;
} TimeFormat;

TimeFormat phrase_clock(const View *view);

/* "03:12" or "3 Mar 03:12" */
char *phrase_time(const TimeFormat *clock, gint64 moment);

/* "at 03:12" or "on 3 Mar at 03:12" */
char *phrase_at(const TimeFormat *clock, gint64 moment);

/* "3 Mar 2026, 00:00-24:00 UTC" */
char *phrase_period(const Window *window, GTimeZone *zone);

/* Every day that the window touches: "Tue 3 Mar", "2 to 8 Mar" or "28 Feb to 2 Mar". */
char *phrase_days(const Window *window, GTimeZone *zone);

/* "3 builders" */
char *phrase_count(gint64 count, const char *noun);

/* "a, b and 9 more", naming at most `most` of the strings. */
char *phrase_some(const GPtrArray *names, guint most);

/* "#300412", "llvm/llvm-zorg#12", "4be1c07a92" or "no PR" */
char *phrase_pull(const Pull *pull);
char *phrase_pull_name(const char *name);

/* phrase_some for const Pull *. */
char *phrase_pulls(const GPtrArray *pulls, guint most);

/* The only one of these names, or "60 workers". */
char *phrase_workers(const GPtrArray *workers);

/* The last component of a path. Borrowed. */
const char *phrase_file_name(const char *path);

/* "merge.ll", "the build of Ranges.cpp" or "the link" */
char *phrase_what_broke(const Cause *cause);

/* "on 11 builders, first at 03:12" */
char *phrase_extent(const TimeFormat *clock, const Incident *incident);

/* "Compile error". Borrowed. */
const char *phrase_kind(const Cause *cause);

/* "TrackRanges.cpp:71" */
char *phrase_place(const Cause *cause);

/* The test or the place, then the summary. */
char *phrase_cause(const Cause *cause);

/* The PR or the short SHA of a commit that acts on `pull`. */
char *phrase_commit(const Pull *pull, const Commit *commit);

/* "reverted at 03:40 by #300391", and that commit. After a reland, they give the reland.
 * `clock` may be NULL, to leave the time out. */
char *phrase_closing(const TimeFormat *clock, const Incident *incident);
const Commit *phrase_closing_commit(const Incident *incident);

/* "probably fixed". Borrowed. */
const char *phrase_state(IncidentState state);

typedef enum {
    HEALTH_PLAIN,
    HEALTH_WITH_AGE, /* with how long they had been red when last seen, which no clock changes */
    HEALTH_BRIEF,    /* "9 still red", where the number of builders has been said */
} HealthStyle;

/* "green again since 04:12" or "still red on 3 of 11 builders", which began to fail at `first`. */
char *phrase_health_as(const TimeFormat *clock, const Health *health, gint64 first,
                       HealthStyle style);

/* The plain form, for const Report * by time. */
char *phrase_health(const TimeFormat *clock, const GPtrArray *reports);

/* The same for one builder. */
char *phrase_recovery(const TimeFormat *clock, const Recovery *recovery);

/* `text` as a sentence: with a capital and a full stop. Frees `text`, which may be NULL. */
char *phrase_sentence(char *text);
