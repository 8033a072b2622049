/* Subscribers and their rules, and the list. Addresses are as address_parse gives them. */
#pragma once

#include "model/recipient.h"
#include "store/store.h"

/* Recipient *: the list first if it has ever been sent to, then subscribers by address. */
GPtrArray *recipients_all(Store *store);

/* A subscriber, or NULL. One who has left stays for a few weeks without rules, so that coming back
 * repeats no mail. */
Recipient *recipients_find(Store *store, const char *address);
Recipient *recipients_get(Store *store, gint64 id);

/* Makes the list a recipient from now on, or notes its new address. */
void recipients_keep_list(Store *store, const char *address, const Schedule *schedule, gint64 now);

/* Subscribes an address if need be, applies the preferences that are set in `changes`, adds
 * `filter` as a rule unless it is NULL or there already, and lifts a suspension. `defaults` are the
 * config's. Returns the rule's number, or 0. */
int recipients_subscribe(Store *store, const char *address, const Filter *filter,
                         const Preferences *changes, const Preferences *defaults, gint64 now);

/* Gives an existing rule another filter. It keeps its number and floor. No other rule of the
 * address may have this filter. */
void recipients_edit_rule(Store *store, const char *address, int rule, const Filter *filter);

/* For one rule, or with 0 for all. */
void recipients_set_alert(Store *store, const char *address, int rule, gboolean alert);

/* Removes one rule, or with 0 all of them and the preferences. With the last rule go any waiting
 * edition and unconfirmed request. FALSE if there was no such rule. */
gboolean recipients_unsubscribe(Store *store, const char *address, int rule);

/* Stops a subscriber's editions and drops a waiting one. FALSE if there is no such subscriber. */
gboolean recipients_suspend(Store *store, const char *address, const char *why);
