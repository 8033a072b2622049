/* Reads raw mail from wherever it is kept. A source is never changed. */
#pragma once

#include "config/config.h"
#include "model/raw_mail.h"

typedef struct {
    /* How many bytes of the body to read, given the headers and the start of the body as
     * mail/triage.h describes; 0 passes over the mail. NULL reads every mail whole. */
    gsize (*wanted)(const char *start, gsize length);

    /* Takes one mail, which holds at least what `wanted` asked for. Failing ends the reading. */
    gboolean (*mail)(const RawMail *mail, gpointer data, GError **error);

    /* All mail up to `cursor` has been handed over; the sink stores both together. Called after
     * each batch, and at the end if the cursor has moved. */
    gboolean (*checkpoint)(const char *cursor, gpointer data, GError **error);

    gpointer data;
} SourceSink;

/* Hands the sink what came after `cursor` (NULL: everything). Mail may be handed over again, never
 * left out, except that what is known to be older than `since` (0: no limit) need not be read.
 * A cursor that does not fit the source any more starts it afresh.
 *
 * Fails with ERROR_NO_INPUT, ERROR_DATA (a named file holds no mail; an empty mailbox is fine),
 * ERROR_DENIED, ERROR_CONFIG or ERROR_TEMPORARY. The caller adds the source's name. */
gboolean source_read(const SourceConfig *source, const char *cursor, gint64 since,
                     const SourceSink *sink, GError **error);

/* Tries the source without reading its mail, and says what it found: "INBOX holds 12 mails". */
char *source_check(const SourceConfig *source, GError **error);

/* A cursor in words, for `status`: "up to UID 812". */
char *source_describe_cursor(const char *cursor);
