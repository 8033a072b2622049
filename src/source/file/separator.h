/* The "From " line that starts a mail in an mbox. */
#pragma once

#include <glib.h>

/* How many bytes separator_at needs to see. */
#define SEPARATOR_LOOKAHEAD 1024

/* Whether the line at `text` is a separator. The test is strict, because bodies hold "From " lines
 * too. */
gboolean separator_at(const char *text, gsize length);

/* Whether the separator `line` has pipermail's "user at host". */
gboolean separator_is_pipermail(const char *line, gsize length);

/* Returns TRUE if `text` starts with any "From " line and a header field. At the start of a file,
 * this looser test is enough. */
gboolean separator_opens_file(const char *text, gsize length);

/* Returns the time on the separator `line`, or 0 if it has none. The default zone is UTC. */
gint64 separator_time(const char *line, gsize length);

/* Returns TRUE if `text` starts with a header field's name and colon. */
gboolean separator_is_field(const char *text, gsize length);
