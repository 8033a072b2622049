/* Applies changes to subscriptions, for the command line, mail and the web alike. The caller holds
 * the transaction. */
#pragma once

#include "store/context.h"
#include "subscribe/change.h"

/* NULL unless the address has a rule. */
Recipient *subscriptions_find(const Context *context, const char *address);

/* The recipient's choices, with the config's for those that are unset. The zone is borrowed. */
Preferences subscriptions_preferences(const Context *context, const Recipient *recipient);
Schedule subscriptions_schedule(const Context *context, const Recipient *recipient);

/* The number of the subscriber's rule with this filter; -1 if there is none. */
int subscriptions_rule_number(const Recipient *subscriber, const Filter *filter);

/* NULL if there is no rule with this number. */
const Rule *subscriptions_rule(const Recipient *subscriber, int number);

/* An empty change adds the rule "everything". Any change other than a removal lifts a suspension.
 * Fails with ERROR_NO_INPUT if there is nothing to remove, edit or adjust. */
gboolean subscriptions_apply(const Context *context, const char *address, const Change *change,
                             GError **error);

/* Applies all of `changes` (Change *) or none, within self-service's limits on rules. */
gboolean subscriptions_apply_all(const Context *context, const char *address,
                                 const GPtrArray *changes, GError **error);

/* Whether `changes` would end the subscription by removing its rules one by one. `subscriber` may
 * be NULL. */
gboolean subscriptions_removes_last_rule(const Recipient *subscriber, const GPtrArray *changes);
