/* Decides which polls are due, and in what order to run them. */
#pragma once

#include "base/moment.h"
#include "store/context.h"
#include "store/polls.h"

/* Editions keep a breakage for a week, and may be made a day after their cut-off. */
#define POLL_RECENT (WEEK + DAY)
#define POLL_INTERVAL HOUR

/* The polls that are run together: one for a log, or all recovery polls of one builder. */
typedef struct {
    GPtrArray *polls; /* Poll *, borrowed; never empty */
    int urgency;
} PollTask;

/* Returns the polls (Poll *) on recent reports from the configured Buildbot that are not closed. */
GPtrArray *poll_queue_open(const Context *context);

/* Groups the due polls into tasks (PollTask *), the most urgent first. */
GPtrArray *poll_queue_tasks(const GPtrArray *polls, gint64 now);

gboolean poll_queue_is_due(const Poll *poll, gint64 now);

/* Whether a wait of `length` from `since` still lasts. Setting the clock back ends it. */
gboolean poll_queue_is_waiting(gint64 since, gint64 length, gint64 now);
