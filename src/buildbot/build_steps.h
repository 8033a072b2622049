/* Reads the steps of one build: whether a pass built anything, and why a failure failed. */
#pragma once

#include "buildbot/poll.h"
#include "model/build.h"

/* Reads what is needed of the build, stores that or the failure, and follows the builder's
 * timeline. Fails only if the store does. An error from Buildbot goes to *server_error. */
gboolean build_steps_read(const Poller *poller, const char *builder, Build *build,
                          GError **server_error, GError **error);
