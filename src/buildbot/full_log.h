/* Finds the log that explains a failed build. */
#pragma once

#include "buildbot/api.h"
#include "model/report.h"

typedef struct {
    char *url;         /* its page, for people */
    GBytes *kept;      /* a small part, in which diagnose_log finds the same causes */
    GPtrArray *causes; /* Cause *, without ids; NULL unless they show why the build failed */
} FullLog;

void full_log_clear(FullLog *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FullLog, full_log_clear)

/* Reads the logs of the failed steps, starting with the report's own, until one shows a cause. If
 * none does, returns the first. Leaves `log` empty if Buildbot has no log. Fails like api_list. */
gboolean full_log_find(Api *api, gint64 builder_id, const Report *report, FullLog *log,
                       GError **error);
