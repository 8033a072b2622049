/* Which questions to put to Buildbot now, and in what order. */
#pragma once

#include "base/moment.h"
#include "store/context.h"
#include "store/polls.h"

/* Editions keep a breakage for a week, and may be made a day after their cut-off. */
#define POLL_RECENT (WEEK + DAY)
#define POLL_INTERVAL HOUR

/* What one exchange with Buildbot can answer: a log, or all the recoveries of a builder. */
typedef struct {
    GPtrArray *polls; /* Poll *, borrowed; never empty */
    int urgency;
} PollTask;

/* Poll *: those on the configured Buildbot's recent reports that are not closed. */
GPtrArray *poll_queue_open(const Context *context);

/* PollTask *, the most urgent first, for those of `polls` that are due. */
GPtrArray *poll_queue_tasks(const GPtrArray *polls, gint64 now);

gboolean poll_queue_is_due(const Poll *poll, gint64 now);

/* Whether a wait of `length` from `since` still lasts. Setting the clock back ends it. */
gboolean poll_queue_is_waiting(gint64 since, gint64 length, gint64 now);
