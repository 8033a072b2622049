/* Parses bounces: delivery reports (RFC 3464), wrapped or not, the plain notices of mail
 * servers, and feedback reports (RFC 5965). Anyone can forge one, so the caller must verify it. */
#pragma once

#include <glib.h>

typedef struct {
    GPtrArray *addresses; /* char *: the recipient, before and after any forwarding */
    char *reason;         /* "5.1.1 (550 no such user)", as one line */
} Refusal;

typedef struct {
    GPtrArray *refusals;    /* Refusal *: the deliveries that failed for good */
    gboolean is_complaint;  /* a reader marked the mail as spam; then there are no refusals */
    GPtrArray *message_ids; /* char *, without angle brackets: of the mail that it may be about */
    GPtrArray *tokens;      /* char *: the unsubscribe tokens in what it returns */
    gint64 date;            /* of the returned mail, or else of the report; 0 if unknown */
} Bounce;

/* NULL if the mail is not a bounce. */
Bounce *bounce_parse(const char *bytes, gsize length);
void bounce_free(Bounce *bounce);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bounce, bounce_free)
