/* Keeps the stored builders and workers as Buildbot lists them. */
#pragma once

#include "buildbot/poll.h"

/* Stores the API's list of builders. Those that are newly watched give reports from `since` on.
 * Like the next two, it needs the caller's transaction. */
void builder_list_save(const Poller *poller, gint64 since);

/* Stores `workers`, which is Buildbot's list, and which builders have none that is connected. */
void builder_list_save_workers(const Poller *poller, const cJSON *workers);

/* Works out which watched builders are unknown, and why. */
void builder_list_update_doubts(const Context *context);

#define BUILDER_LIST_WORKERS                                                                       \
    "workers?field=name&field=connected_to&field=paused&field=configured_on&field=workerinfo"
