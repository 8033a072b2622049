/* Reads a builder's later builds, to find the first one that passed. */
#pragma once

#include "buildbot/poll.h"

/* Answers and stores `polls` (Poll *), which are all for one builder. Fails only if the store does.
 * An error from Buildbot goes to *server_error. */
gboolean recovery_poll(const Poller *poller, const GPtrArray *polls, GError **server_error,
                       GError **error);
