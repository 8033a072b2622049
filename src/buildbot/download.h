/* Reads one log within max_log_size: all of it, or else its start and its end. */
#pragma once

#include "buildbot/api.h"
#include "buildbot/log_excerpt.h"

typedef struct {
    gint64 id;
    gint64 lines;
    gboolean is_stdio; /* its lines start with the letter of their stream */
} LogInfo;

/* Fails like api_stream. `excerpt` then holds what did arrive, and *has_end says whether that
 * includes the log's last lines. */
gboolean download_log(Api *api, const LogInfo *log, LogExcerpt *excerpt, gboolean *has_end,
                      GError **error);
