/* Puts one errand's questions to Buildbot, and stores what comes of them. */
#pragma once

#include "buildbot/api.h"
#include "buildbot/poll_queue.h"

typedef struct {
    const Context *context;
    Api *api;
    GHashTable *builders_by_name;
    int tasks; /* that have been run */
} Poller;

/* Fails only for the store. Buildbot's trouble goes to *trouble; the questions that it left open
 * have then failed, unless they stay due because earlier errands had taken the budget. */
gboolean poll_run_task(Poller *poller, const PollTask *task, GError **server_error, GError **error);
