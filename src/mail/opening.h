/* Finds where a mail's own text starts, below any banner that a gateway has put above it. A banner
 * may say anything in any language, so only the headers tell it from a person's words above a
 * pasted mail. */
#pragma once

#include "mail/body.h"
#include "mail/mail_type.h"

/* How far into the body the opening is looked for. */
#define OPENING_BYTES ((gsize)8 * 1024)

typedef struct {
    MailType type;
    const char *text;    /* from the opening on; all of it if there is none */
    const char *problem; /* set if the mail looks like a report, but cannot be one */
} Opening;

/* Looks in `text`, which may be only the start of the body. `reporter` is as for mail_type_of. */
Opening opening_find(const char *text, const Headers *headers, const char *reporter);

/* Looks in each part of the body. Afterwards body->text starts at the opening, and has its
 * rewritten links restored. */
Opening opening_of_body(MailBody *body, const char *reporter);
