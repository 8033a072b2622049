/* Decides whether a server's refusal or a bounce suspends a subscriber.
 * docs/delivery.md has the table. */
#pragma once

#include "store/context.h"

typedef enum {
    REFUSAL_OTHER,      /* the sender, the mail, or a mailbox that is full */
    REFUSAL_MAYBE_DEAD, /* often a dead address, but not certainly */
    REFUSAL_FINAL,      /* the address is wrong for good, or its reader has complained */
} RefusalKind;

/* `words` are the server's, with any status codes in them. */
RefusalKind suspension_classify(const char *words);

typedef struct {
    const char *address;
    RefusalKind kind;
    const char *why;    /* for the subscriber to read, should it suspend the address */
    gboolean is_bounce; /* our own server had accepted the mail */
} RefusalEvent;

/* Records a refusal. If that shows the address to be dead, suspends its subscriber and returns
 * TRUE. Call it inside a transaction. */
gboolean suspension_handle(const Context *context, const RefusalEvent *event);
