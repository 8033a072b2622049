/* Finds and downloads the log that explains a failed build. */
#pragma once

#include "buildbot/poll.h"

/* Answers and stores `poll`. Fails only if the store does. An error from Buildbot goes to
 * *server_error. */
gboolean full_log_poll(const Poller *poller, Poll *poll, GError **server_error, GError **error);
