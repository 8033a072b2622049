/* Reads the steps of one build: whether a pass built anything, and why a failure failed. */
#pragma once

#include "buildbot/poll.h"
#include "model/build.h"

/* Reads what is needed of the build, stores that or Buildbot's failure, and follows the builder's
 * timeline. */
gboolean build_steps_read(const Poller *poller, const char *builder, Build *build, GError **error);
