/* The content of a mail, decoded by GMime. */
#pragma once

#include "base/limits.h"
#include "mail/headers.h"

#define BODY_TOO_MANY_ITEMS                                                                        \
    "it has more parts, headers and addresses than the limit of " G_STRINGIFY(LIMIT_MAIL_ITEMS)

typedef struct {
    Headers headers;     /* points into the caller's bytes */
    char *text;          /* the first plain-text part, as clean UTF-8; NULL if there is none */
    char *html;          /* likewise */
    GString *later_text; /* the other plain-text parts, each after a line feed; NULL if none */
    GPtrArray *attached; /* GBytes *: the mails inside, as in a digest or a forward */
    int depth;           /* of the deepest part */
    gsize items;         /* its parts, and their headers, addresses and parameters */
    const char *excess;  /* the limit that kept parts from being read; NULL if none */
} MailBody;

/* Never fails: what cannot be decoded is left out. `length` is that of the whole mail, and `depth`
 * how deep it lies. */
MailBody *body_parse(const Headers *headers, gsize length, int depth);
void body_free(MailBody *body);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MailBody, body_free)
