/* The refusals and bounces of the last weeks, from which a dead address is recognised. */
#pragma once

#include "store/store.h"

/* `of_address` says whether the refusal may be about the address itself. */
void refusals_add(Store *store, const char *address, gboolean of_address, gint64 now);

/* Notes that a mail came back. FALSE if that was known, unless this is the first report of it that
 * suspends `at_once`. */
gboolean refusals_mark_bounced(Store *store, const char *message_id, gboolean at_once);

/* The time of the first refusal of the address itself since its last mail that arrived; 0 if there
 * is none. */
gint64 refusals_since(Store *store, const char *address);

typedef struct {
    gboolean any_accepted; /* some address had mail, and none of it was refused */
    gboolean any_refused;
} OtherAddresses;

OtherAddresses refusals_of_others(Store *store, const char *address, gint64 since);

/* Stops the refusals so far from counting against the address, for when it is resumed. */
void refusals_forgive(Store *store, const char *address);
