/* What all parts of one run's polling share. */
#pragma once

#include "base/moment.h"
#include "buildbot/api.h"
#include "store/context.h"

#define POLL_INTERVAL HOUR
/* Editions keep a breakage for a week, and may be made a day after their cut-off. */
#define POLL_RECENT (WEEK + DAY)

typedef struct {
    const Context *context;
    Api *api;
    int tasks; /* how many have been run */
} Poller;

/* How long to wait after so many failures in a row: a few minutes at first, an hour at most. */
gint64 poll_backoff(int tries);

/* Whether a wait of `length` from `since` still lasts. Setting the clock back ends it. */
gboolean poll_is_waiting(gint64 since, gint64 length, gint64 now);

/* Whether the last error is the task's own, and not that earlier tasks had used up the budget. */
gboolean poll_failure_counts(const Poller *poller);

/* Whether the URL of a report still leads to the builder of its name. Buildbot reuses ids. */
gboolean poll_leads_to(const char *url, const char *builder, gint64 builder_id);
