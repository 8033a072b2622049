/* One attempt to give one mail to a server or program, and the ways in which it can fail. */
#pragma once

#include <glib.h>

/* Why a mail was not accepted. dispatch.c decides from the code what happens to the mail. */
#define SEND_ERROR g_quark_from_static_string("botdigest-send-error")

typedef enum {
    SEND_LATER,             /* a 4xx answer to this mail */
    SEND_RECIPIENT_REFUSED, /* a 5xx answer that may be about the recipient */
    SEND_TEXT_REFUSED,      /* a 5xx answer to the mail's text */
    SEND_REFUSED,           /* any other 5xx */
    SEND_IN_DOUBT,          /* no answer after the last byte */
    SEND_CUT,               /* the connection failed before that */
    SEND_UNREACHABLE,       /* no mail can go now */
    SEND_DENIED,            /* the login or the certificate was refused */
} SendError;

typedef struct {
    const char *sender;
    const char *recipient;
    const char *mail; /* with CRLF line ends */

    /* Called just before the last bytes are sent. Returning FALSE cancels the attempt. */
    gboolean (*about_to_finish)(gpointer data);
    gpointer data;

    GString *answer; /* gets the words of a refusal, without the name of our server */
} Transfer;
