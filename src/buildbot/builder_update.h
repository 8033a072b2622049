/* Brings each builder's state up to date with its stored builds, in the order in which they
 * started. The failed builds of watched builders are queued for their logs. */
#pragma once

#include "buildbot/poll.h"

/* All changes that the builds may contain must have been read. Builds that ended before `since`
 * are not queued. Fails only if the store does. An error from Buildbot goes to *server_error. */
gboolean builder_update_all(const Poller *poller, gint64 since, GError **server_error,
                            GError **error);
