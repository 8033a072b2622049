/* One mail as a source delivers it. All of its pointers are borrowed. */
#pragma once

#include <glib.h>

typedef struct {
    const char *bytes; /* headers and body, with LF or CRLF; no mbox separator or escaping */
    gsize length;
    gboolean oversized; /* past LIMIT_MAIL_BYTES, so `bytes` is only its start */
    gboolean lossy;     /* from pipermail, a saved page or a plain digest */
    gint64 arrival;     /* from the mbox separator, Maildir name or INTERNALDATE; 0 if unknown */
    const char *place;  /* for messages: "list.mbox, mail 12" or "source llvm, UID 7" */

    /* What its source has already worked out. Each may be 0. */
    const struct Headers *headers;
    gint64 date;  /* from headers_time; `arrival` is then not needed */
    gsize wanted; /* from triage_wanted */
} RawMail;
