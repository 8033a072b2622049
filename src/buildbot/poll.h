/* Decides which polls are due and in what order, and records how each one ended. */
#pragma once

#include "base/moment.h"
#include "buildbot/api.h"
#include "store/context.h"
#include "store/polls.h"

#define POLL_INTERVAL HOUR
/* Editions keep a breakage for a week, and may be made a day after their cut-off. */
#define POLL_RECENT (WEEK + DAY)

/* The polls that are run together: one for a log, or all recovery polls of one builder. */
typedef struct {
    GPtrArray *polls; /* Poll *, borrowed; never empty */
    int urgency;
    gboolean is_retry; /* one of the polls failed last time */
} PollTask;

typedef struct {
    const Context *context;
    Api *api;
    int tasks; /* how many have been run */
} Poller;

/* Returns the polls (Poll *) that are not closed, on the configured Buildbot's reports that are
 * recent or still red. Watching answers those of the builds that it has seen. */
GPtrArray *poll_list_open(const Context *context);

/* Groups the due polls into tasks (PollTask *), the most urgent first. */
GPtrArray *poll_due_tasks(const GPtrArray *polls, gint64 now);

gboolean poll_is_due(const Poll *poll, gint64 now);

/* Whether a wait of `length` from `since` still lasts. Setting the clock back ends it. */
gboolean poll_is_waiting(gint64 since, gint64 length, gint64 now);

/* Returns the id of the poll's builder, or -1 if the report's URL now leads to another builder. */
gint64 poll_builder_id(const Poller *poller, const Poll *poll);

/* Stores that the poll was made, and its new state. */
void poll_record(const Poller *poller, Poll *poll, PollState state);

/* Whether the last error is the task's own, and not that earlier tasks had used up the budget. */
gboolean poll_failure_counts(const Poller *poller);

/* Stores that the poll failed, if that counts. */
void poll_record_failure(const Poller *poller, Poll *poll);
