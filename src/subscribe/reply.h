/* Puts replies into the outbox. Past one of the limits in reply_limits.h, a call writes nothing and
 * still succeeds. Fails if a template does. */
#pragma once

#include "subscribe/subscriptions.h"

typedef struct {
    const char *address;
    const char *in_reply_to; /* a Message-ID with its angle brackets; may be NULL */
    const char *alert;   /* the same without them, of the alert that was answered; may be NULL */
    gboolean proven;     /* the request came with a valid token for the address */
    const char *content; /* the same for a repeated request, which is answered once; may be NULL */

    /* For reply_send_status. */
    const GPtrArray *done; /* Change *; may be NULL */
    const char *problem;   /* why nothing was done; may be NULL */
    gboolean with_help;
    gboolean welcome; /* the subscription has just begun */
    gboolean removed_last_rule;
} Reply;

/* Keeps `changes` (Change *) as a request, and asks the address to confirm it. */
gboolean reply_ask_to_confirm(const Context *context, const Reply *reply, const GPtrArray *changes,
                              GError **error);

/* Tells the address how its subscription stands. */
gboolean reply_send_status(const Context *context, const Reply *reply, GError **error);

/* Tells the address why its reply to an alert is no note, and how to write one. */
gboolean reply_send_note_help(const Context *context, const Reply *reply, GError **error);
