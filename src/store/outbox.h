/* Mail that waits for a server to take it, and the record of the mail that went out. */
#pragma once

#include "store/store.h"

/* All mails of a thread refer to one id: this prefix, and then the Message-ID of the first. */
#define OUTBOX_THREAD_PREFIX "thread."

/* Whether the last answer was a 5xx, and to what. The values are stored. */
typedef enum { OUTBOX_NOT_REFUSED, OUTBOX_REFUSED, OUTBOX_TEXT_REFUSED } OutboxRefusal;

typedef struct {
    gint64 id;
    gint64 recipient; /* 0 for a reply, which holds up no edition */
    gboolean to_list;
    gboolean is_alert;
    char *address;
    char *message_id;
    gint64 made;
    gint64 next_try;
    int attempts;
    int doubts; /* how often a server may have taken it without our learning so */
    OutboxRefusal refused;
    char *problem; /* of the last attempt, or NULL */
} OutboxEntry;

/* `mail` has CRLF line ends; `message_id` is without its angle brackets. */
void outbox_add(Store *store, gint64 recipient, const char *address, const char *message_id,
                const char *mail, gint64 now);

/* The same for an alert, which holds up no edition. `follows` is NULL, or the Message-ID of a mail
 * that must go out first. */
void outbox_add_alert(Store *store, gint64 recipient, const char *address, const char *message_id,
                      const char *mail, const char *follows, gint64 now);

/* Whether an edition waits that holds up the next. One whose text was refused does not, since the
 * server may never take it. */
gboolean outbox_has_edition(Store *store, gint64 recipient);

/* Whether the mail that this one follows is still in the outbox. */
gboolean outbox_must_wait(Store *store, const OutboxEntry *entry);

/* OutboxEntry *, those that have failed least first. */
GPtrArray *outbox_list(Store *store);

/* NULL if the mail has left the outbox meanwhile. */
char *outbox_mail(Store *store, const OutboxEntry *entry);

/* Stores next_try, attempts, doubts, refused and problem. */
void outbox_update(Store *store, const OutboxEntry *entry);

/* Removes a mail that a server took, or, if `in_doubt`, may have taken. */
void outbox_mark_sent(Store *store, const OutboxEntry *entry, gboolean in_doubt, gint64 now);

/* Removes a mail that was not delivered. What an alert said then counts as not told. */
void outbox_withdraw(Store *store, const char *message_id);

/* The address that the mail with this Message-ID went to in the last weeks; NULL if none. */
char *outbox_sent_to(Store *store, const char *message_id);

/* The Message-IDs (char *) that went to `address` in the run nearest to `time`, within a week. */
GPtrArray *outbox_sent_near(Store *store, const char *address, gint64 time);

/* "ADDRESS <MESSAGE-ID>" for each recent mail that was given up in doubt, as char *. */
GPtrArray *outbox_given_up(Store *store);
