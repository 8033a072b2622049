/* Stores the state of self-service: changes that await confirmation, the last day's replies, and
 * the mails that have been handled. */
#pragma once

#include "base/moment.h"
#include "model/recipient.h"
#include "store/store.h"

/* Handled mails are remembered for this long, so an older mail must be ignored. */
#define REQUESTS_MAIL_MEMORY (30 * DAY)

/* `changes` holds Change *. Returns the request's row. */
gint64 requests_add(Store *store, const char *address, const GPtrArray *changes, gint64 expires);

/* NULL if there is no such request. */
char *requests_address(Store *store, gint64 request);

/* Change *; empty once the request is closed. */
GPtrArray *requests_changes(Store *store, gint64 request);

/* Closes a request. The replies to its address were evidently wanted, so they now count as proven.
 */
void requests_confirm(Store *store, gint64 request);
void requests_delete(Store *store, gint64 request);

/* For the end of a subscription. A closed request changes nothing, but its link still opens. */
void requests_close_all(Store *store, const char *address);

/* For the start of the address's next subscription, which those links must not open. */
void requests_delete_closed(Store *store, const char *address);

typedef struct {
    const char *address;
    const char *allowance; /* the replies that share one are counted together */
    gboolean proven;       /* it answers a valid token */
    const char *content;   /* the same for a repetition; may be NULL */
} ReplyRecord;

void requests_note_reply(Store *store, const ReplyRecord *reply, gint64 now);

/* Whether the address got this content after `since`, and has neither confirmed nor left since. */
gboolean requests_was_sent(Store *store, const ReplyRecord *reply, gint64 since);

/* When one allowance, or with NULL all together, will have had fewer than `limit` replies in a
 * day; 0 if that is so now. */
gint64 requests_limit_ends(Store *store, const char *allowance, gboolean proven, int limit,
                           gint64 now);

/* Notes a mail as acted on; FALSE if it has been already. With a `time` of 0 it is never
 * forgotten. */
gboolean requests_claim_mail(Store *store, const char *mail_key, gint64 time);

/* Deletes what has expired. */
void requests_prune(Store *store, gint64 now);
