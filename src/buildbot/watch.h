/* Follows all builds and changes, for the builders that `watch` names. docs/buildbot.md gives the
 * method. Without that setting nothing is ever due. */
#pragma once

#include "buildbot/poll.h"
#include "store/failed_builds.h"

/* Whether the builds and their logs should be read now: an hour after a poll that failed, and
 * unless `at_once`, five minutes after any other. */
gboolean watch_is_due(const Context *context, gboolean at_once);

/* Reads the new builds and changes, and brings the builders up to date. Fails only if the store
 * does. An error from Buildbot goes to *server_error. */
gboolean watch_poll(const Poller *poller, GError **server_error, GError **error);

/* Decides which mailed commits count. Call it in the transaction that stores mail or ends a poll.
 */
void watch_confirm_commits(const Context *context);

/* Records that a poll which was due could not be made. */
void watch_note_problem(const Context *context, const char *problem);

/* The failed builds (FailedBuild *) whose logs have yet to be read, the most urgent first. Unless
 * `at_once`, a builder that keeps failing in one way is left alone for an hour at a time. */
GPtrArray *watch_unread(const Context *context, gboolean at_once);

/* Whether the log of one of those should be asked for now. */
gboolean watch_log_is_due(const Context *context, const FailedBuild *build);

/* Makes a report of each unread build that turned its builder red, so that no trouble with logs
 * keeps it out of an edition. */
void watch_report_unread(const Context *context);

/* Adds a sentence to `warnings` for each way in which watching is behind. Returns when a request
 * that failed is made again, or 0 if none did. */
gint64 watch_list_gaps(const Context *context, GPtrArray *warnings);
