/* Runs one task's polls against Buildbot, and stores the results. */
#pragma once

#include "buildbot/api.h"
#include "buildbot/poll_queue.h"

typedef struct {
    const Context *context;
    Api *api;
    GHashTable *builders_by_name;
    int tasks; /* that have been run */
} Poller;

/* Returns FALSE only if the store fails. An error from Buildbot goes to *server_error, and the
 * unanswered polls are marked as failed, unless earlier tasks had used up the budget. */
gboolean poll_run_task(Poller *poller, const PollTask *task, GError **server_error, GError **error);
