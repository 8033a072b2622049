/* Reduces a log of any size, as it arrives, to its failing blocks and its end. */
#pragma once

#include <glib.h>

typedef struct LogExcerpt LogExcerpt;

/* `heading` is the line that names the step. `rules` (CauseRule *, or NULL) is borrowed. */
LogExcerpt *log_excerpt_new(const char *heading, const GPtrArray *rules);
void log_excerpt_free(LogExcerpt *excerpt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogExcerpt, log_excerpt_free)

/* Takes the next line, without its line feed. */
void log_excerpt_add(LogExcerpt *excerpt, const char *line, gsize length);

/* Whether there is no room for more failing blocks. */
gboolean log_excerpt_is_full(const LogExcerpt *excerpt);

/* Notes that lines are missing here. */
void log_excerpt_skip(LogExcerpt *excerpt);

/* Returns the heading, the failing blocks, and the end of the log, which later rules may need. */
GBytes *log_excerpt_finish(LogExcerpt *excerpt);
