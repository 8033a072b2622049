/* The receiver of a source's mail, and the calls through which sources reach it. */
#pragma once

#include "mail/headers.h"
#include "model/raw_mail.h"

typedef struct {
    /* Returns how many bytes of the body to read, given the headers and the start of the body as
     * mail/triage.h describes. 0 skips the mail. If this is NULL, every mail is read whole. */
    gsize (*wanted)(const Headers *headers, gsize length, const char *reporter);

    /* Receives one mail, which holds at least what `wanted` asked for. A failure ends the read. */
    gboolean (*mail)(const RawMail *mail, gpointer data, GError **error);

    /* Stores `cursor` together with the mail received so far. It is called after each batch, and at
     * the end if the cursor has moved. A failure to store may only fail a later call. It may be
     * NULL. */
    gboolean (*checkpoint)(const char *cursor, gpointer data, GError **error);

    gpointer data;
    const char *reporter; /* the login whose comments are reports; NULL for any */

    /* Called for each mail that is not given to `mail`. It may be NULL. */
    void (*skipped)(gpointer data);
} SourceSink;

gsize sink_wanted(const SourceSink *sink, const Headers *headers, gsize length);

/* Tells the sink of a mail that it did not want. Returns TRUE. */
gboolean sink_skip_mail(const SourceSink *sink);

/* Gives the sink a mail, cut to LIMIT_MAIL_BYTES, unless it is dated long before `since`. */
gboolean sink_put_mail(const SourceSink *sink, gint64 since, RawMail mail, GError **error);

gboolean sink_checkpoint(const SourceSink *sink, const char *cursor, GError **error);

/* A source retries or skips after some of its own errors, but never after the sink's. So the two
 * functions above move the sink's errors out of BOTDIGEST_ERROR, and source_read moves them back
 * with sink_restore_error. `error` may be NULL. */
gboolean sink_caused(const GError *error);
void sink_restore_error(GError *error);
