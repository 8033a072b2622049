/* One attempt to give one mail to a server or program, and how it ended. */
#pragma once

#include <glib.h>

typedef enum {
    SEND_ACCEPTED,
    SEND_LATER,       /* a 4xx over this mail */
    SEND_BAD_ADDRESS, /* a 5.1.x over its recipient */
    SEND_REFUSED,     /* any other 5xx */
    SEND_IN_DOUBT,    /* no answer after the last byte */
    SEND_CUT,         /* the connection failed before that */
    SEND_UNREACHABLE, /* no mail can go now */
    SEND_DENIED,      /* likewise, over the login or the certificate */
} SendResult;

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
