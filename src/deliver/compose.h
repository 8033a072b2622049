/* Makes the bytes of a mail. */
#pragma once

#include "config/config.h"

typedef struct {
    const char *to;       /* as address_parse accepts it */
    const char *reply_to; /* likewise; may be NULL */
    const char *subject;
    const char *message_id; /* without angle brackets */
    gint64 date;
    const char *text; /* one or both of these */
    const char *html;
    gboolean is_reply; /* to a person's mail, and not an edition */
    gboolean is_alert;
    /* Pairs of a name and an ASCII value, up to a NULL name. A NULL value is skipped. */
    const char *const *headers;
} Draft;

/* Returns the mail, from the configured sender and marked as automatic. It is 7-bit with CRLF line
 * ends, and the same draft gives the same bytes. Line breaks in a field become spaces. */
char *compose_mail(const Config *config, const Draft *draft);

/* "LABEL.HASH@sender's domain": the same for the same `identity`. */
char *compose_message_id(const Config *config, const char *label, const char *identity);

/* The domain of the configured sender. */
char *compose_domain(const Config *config);

/* A composed mail with LF line ends, as local programs and files have them. */
char *compose_with_lf(const char *mail);
