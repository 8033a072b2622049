/* Follows each cause through a builder's stored builds. The reports of a watched builder, the
 * episodes of all reports, the builder's standing and what must be read next all come from here.
 * They do not depend on the order in which the builds were read. */
#pragma once

#include "buildbot/poll.h"

/* Does nothing unless the builder is marked as changed. Both need the caller's transaction. */
void timeline_follow(const Poller *poller, const char *name);
void timeline_follow_all(const Poller *poller);
