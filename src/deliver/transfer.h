/* One attempt to give one mail to a server or program, and how it ended. */
#pragma once

#include <glib.h>

typedef enum {
    OUTCOME_ACCEPTED,
    OUTCOME_LATER,       /* a 4xx over this mail */
    OUTCOME_BAD_ADDRESS, /* a 5.1.x over its recipient */
    OUTCOME_REFUSED,     /* any other 5xx */
    OUTCOME_IN_DOUBT,    /* no answer after the last byte */
    OUTCOME_CUT,         /* the connection failed before that */
    OUTCOME_UNREACHABLE, /* no mail can go now */
    OUTCOME_DENIED,      /* likewise, over the login or the certificate */
} Outcome;

typedef struct {
    const char *sender;
    const char *recipient;
    const char *mail; /* with CRLF line ends */

    /* Called just before the mail is complete on the other side. FALSE calls the attempt off. */
    gboolean (*about_to_finish)(gpointer data);
    gpointer data;

    char *problem; /* set unless the mail was accepted; the caller frees it */
} Transfer;

/* Whether a server's words say that the recipient's address is wrong for good. */
gboolean transfer_is_bad_address(const char *answer);
