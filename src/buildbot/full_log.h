/* Finds and downloads the log that explains a failed build. */
#pragma once

#include "buildbot/poll.h"

typedef struct {
    char *url;         /* the log's page, for people; NULL if the step has no log */
    char *step;        /* the name of the failed step */
    GBytes *kept;      /* a heading that names the step, the failing blocks, and the log's end */
    GPtrArray *causes; /* Cause *, without ids, as diagnose_log finds them in `kept` */
} FullLog;

void full_log_clear(FullLog *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FullLog, full_log_clear)

/* Reads the logs of a build's failed steps until one shows why, starting with `step`, which may be
 * NULL. If none does, gives the first. Leaves `log` empty if Buildbot knows no failed step. Fails
 * like api_list. */
gboolean full_log_fetch(Api *api, gint64 builder_id, gint64 number, const char *step, FullLog *log,
                        GError **error);

/* Answers and stores `poll`. Fails only if the store does. An error from Buildbot goes to
 * *server_error. */
gboolean full_log_poll(const Poller *poller, Poll *poll, GError **server_error, GError **error);
