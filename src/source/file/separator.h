/* The "From " line that starts a mail in an mbox. */
#pragma once

#include <glib.h>

/* How much of what follows is needed to judge a line. */
#define SEPARATOR_LOOKAHEAD 1024

typedef enum { SEPARATOR_NONE, SEPARATOR_MBOX, SEPARATOR_PIPERMAIL } Separator;

/* What the line at `text` is. Bodies hold "From " lines too, so this is strict. */
Separator separator_at(const char *text, gsize length);

/* Whether `text` starts with any "From " line and a header: enough at the start of a file. */
gboolean separator_opens_file(const char *text, gsize length);

/* The time on the separator `line`, taken as UTC if it names no zone; 0 if there is none. */
gint64 separator_time(const char *line, gsize length);

/* Whether `text` starts with a header field's name and colon. */
gboolean separator_is_field(const char *text, gsize length);
