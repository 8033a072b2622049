/* Reduces a log of any size, as it arrives, to a small part that shows the same causes. */
#pragma once

#include <glib.h>

typedef struct LogExcerpt LogExcerpt;

/* `heading` is the line that names the step. `rules` (CauseRule *, or NULL) is borrowed. */
LogExcerpt *log_excerpt_new(const char *heading, const GPtrArray *rules);
void log_excerpt_free(LogExcerpt *excerpt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogExcerpt, log_excerpt_free)

/* Takes the next bytes, cut anywhere. Returns FALSE if the excerpt holds so many failures that
 * reading more would only cost time. */
gboolean log_excerpt_add(LogExcerpt *excerpt, const char *bytes, gsize length);

/* Notes that lines are missing here, and drops the one that was cut. */
void log_excerpt_skip(LogExcerpt *excerpt);

/* Returns the heading, the lines that the causes need, and the end of the log, which later rules
 * may need. Sets *causes to its causes (Cause *) if they show why the build failed. */
GBytes *log_excerpt_finish(LogExcerpt *excerpt, GPtrArray **causes);
