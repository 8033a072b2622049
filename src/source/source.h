/* Reads raw mail from wherever it is kept. A source is never changed. */
#pragma once

#include "config/config.h"
#include "source/sink.h"

/* Gives the sink the mail after `cursor`, or all mail if that is NULL or no longer fits the source.
 * A mail may be given twice. None is left out, except that mail known to be older than `since` may
 * be; 0 sets no such limit. `now` is the time of the run.
 *
 * Fails as the sink does, or with ERROR_NO_INPUT, ERROR_DENIED, ERROR_CONFIG, ERROR_TEMPORARY or,
 * if a named file holds no mail, ERROR_DATA. The caller adds the source's name to the message. */
gboolean source_read(const SourceConfig *source, const char *cursor, gint64 since, gint64 now,
                     const SourceSink *sink, GError **error);

/* Whether it is read over HTTP. */
gboolean source_is_web_archive(const SourceConfig *source);

/* Tries the source without reading its mail, and says what it found: "INBOX holds 12 mails". */
char *source_check(const SourceConfig *source, GError **error);

/* Describes a cursor for `status`: "up to UID 812". */
char *source_describe_cursor(const char *cursor);
