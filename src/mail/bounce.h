/* Parses delivery reports (RFC 3464). Anyone can forge one, so the caller must verify it. */
#pragma once

#include <glib.h>

typedef struct {
    char *original; /* the address as we gave it; NULL if the report does not say */
    char *final;    /* after forwarding */
    char *reason;   /* "5.1.1 (550 no such user)", as one line */
} Refusal;

typedef struct {
    GPtrArray *refusals;    /* Refusal *: the deliveries that failed for good */
    GPtrArray *message_ids; /* char *, without angle brackets: of the mail that it is about */
} Bounce;

/* NULL if the mail is not a delivery report. */
Bounce *bounce_parse(const char *bytes, gsize length);
void bounce_free(Bounce *bounce);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bounce, bounce_free)
