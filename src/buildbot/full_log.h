/* Finds the log that explains a failed build. */
#pragma once

#include "buildbot/api.h"
#include "model/report.h"

typedef struct {
    char *url;    /* its page, for people */
    GBytes *kept; /* a small part, in which diagnose_log finds the same causes */
    gboolean shows_why;
} FullLog;

void full_log_clear(FullLog *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FullLog, full_log_clear)

/* Reads the logs of the failed steps, the report's own step first, until one shows why; if none
 * does, gives the first. Leaves `log` empty if Buildbot has none. Fails like api_list. */
gboolean full_log_find(Api *api, gint64 builder_id, const Report *report, FullLog *log,
                       GError **error);
