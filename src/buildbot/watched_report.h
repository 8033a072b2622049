/* Decides from its log whether a watched builder's failed build is a report, and stores it. */
#pragma once

#include "buildbot/poll.h"
#include "store/failed_builds.h"

/* If the builder has kept failing in one way, returns when the last build that showed that ended;
 * otherwise 0. */
gint64 watched_report_settled_until(Store *store, const FailedBuild *build);

/* Reads the build's log. On a settled builder it tries the newest log first, which may stand for
 * those before it. If that fails, the build stays unread. Fails only if the store does. An
 * error from Buildbot goes to *server_error. */
gboolean watched_report_read(const Poller *poller, FailedBuild *build, GError **server_error,
                             GError **error);

/* Stores an unread build as a report whose cause is not known yet, in the caller's transaction. */
void watched_report_add_unread(const Context *context, FailedBuild *build);

/* Finds the causes of a stored report in its kept log. Does nothing and returns FALSE if the build
 * is not watched, or if a mail may show more than the log. */
gboolean watched_report_diagnose(const Context *context, gint64 serial);
