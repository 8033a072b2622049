/* Follows all builds and changes, for the builders that `watch` names. docs/buildbot.md gives the
 * method. Without that setting nothing is ever due. */
#pragma once

#include "buildbot/poll.h"
#include "store/watch_cursors.h"

/* The stored ones, with the `since` of a first poll if there has been none. */
WatchCursors watch_cursors(const Context *context);

/* From when on a builder that is newly watched gives reports. */
gint64 watch_start(const Context *context);

/* Whether the builds should be read now: after a backoff if the last poll failed, and unless
 * `at_once`, five minutes after any other. */
gboolean watch_is_due(const Context *context, gboolean at_once);

/* Reads the new builds, changes and workers. */
gboolean watch_poll(const Poller *poller, GError **error);

/* Decides which mailed commits count. It belongs in each transaction that stores mail or ends a
 * poll. */
void watch_confirm_commits(const Context *context);

/* Records that a poll which was due could not be made. */
void watch_note_problem(const Context *context, const char *problem);
