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

/* A `confirmed` request shows that the replies to its address were wanted: they count as proven. */
void requests_close(Store *store, gint64 request, gboolean confirmed);

/* The replies of the last day to one mailbox, or with NULL to all. `proven` ones answered a valid
 * token. */
int requests_count_replies(Store *store, const char *mailbox, gboolean proven, gint64 now);
void requests_note_reply(Store *store, const char *address, const char *mailbox, gboolean proven,
                         gint64 now);

/* Notes a mail as acted on; FALSE if it has been already. With a `time` of 0 it is never
 * forgotten. */
gboolean requests_claim_mail(Store *store, const char *mail_key, gint64 time);

/* Deletes what has expired. */
void requests_prune(Store *store, gint64 now);
