/* When a recipient's periods end. A day may have 23 or 25 hours; weeks end on Mondays. */
#pragma once

#include <glib.h>

typedef enum { EVERY_DAY, EVERY_WEEK } Every;

/* Indexed by Every; NULL-terminated. */
extern const char *const schedule_every_names[];

typedef struct {
    Every every;
    int at;          /* minutes after midnight */
    GTimeZone *zone; /* borrowed */
} Schedule;

/* The last cut-off that is not after `moment`. */
gint64 schedule_cutoff(const Schedule *schedule, gint64 moment);

/* The first cut-off after `moment`. */
gint64 schedule_next_cutoff(const Schedule *schedule, gint64 moment);

/* The start of the last complete period. */
gint64 schedule_floor(const Schedule *schedule, gint64 now);
