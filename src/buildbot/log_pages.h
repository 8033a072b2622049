/* Downloads one log in pages of lines.
 *
 * It never asks for logs/ID/raw. Buildbot 3 builds that answer in memory on its main thread, and
 * Buildbot 4 can lose a thread for good when a client hangs up on it. */
#pragma once

#include "buildbot/api.h"
#include "buildbot/log_excerpt.h"

typedef struct {
    gint64 id;
    gint64 lines;
    gboolean is_stdio; /* its lines start with the letter of their stream */
} LogInfo;

/* Reads a log within max_log_size: all of it, or else its start and its end, and then sets *is_cut.
 * After an error, `excerpt` holds what did arrive. If anything did, that includes the end. */
gboolean log_pages_read(Api *api, const LogInfo *log, LogExcerpt *excerpt, gboolean *is_cut);

/* Reads only its last `lines`, or fewer if they are very long. */
gboolean log_pages_read_end(Api *api, const LogInfo *log, gint64 lines, LogExcerpt *excerpt);
