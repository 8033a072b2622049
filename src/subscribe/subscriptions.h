/* Where changes to subscriptions are carried out, for the command line, mail and the web alike.
 * The caller holds the transaction. */
#pragma once

#include "model/token.h"
#include "subscribe/change.h"

#include "store/context.h"

/* NULL unless the address has a rule. */
Recipient *subscriptions_find(const Context *context, const char *address);

/* The subscriber's own, filled up from the config. Hold them in a g_auto(Preferences). */
Preferences subscriptions_preferences(const Context *context, const Recipient *subscriber);

/* The number of the subscriber's rule with this filter; -1 if there is none. */
int subscriptions_rule_number(const Recipient *subscriber, const Filter *filter);

/* A change that names no rule adds "everything", except that a subscriber can set preferences
 * alone. Any that removes nothing lifts a suspension. Fails with ERROR_NO_INPUT if there is nothing
 * to remove. */
gboolean subscriptions_apply(const Context *context, const char *address, const Change *change,
                             GError **error);

/* Applies all of `changes` (Change *) or none, for people who serve themselves: they may hold only
 * so many rules. */
gboolean subscriptions_apply_all(const Context *context, const char *address,
                                 const GPtrArray *changes, GError **error);

char *subscriptions_sign(const Context *context, const Token *token, const char *address);

/* The address that we signed `token` for with this purpose; NULL if we did not, or it has expired.
 * Sets *row, unless that is NULL. */
char *subscriptions_token_address(const Context *context, const char *token, TokenPurpose purpose,
                                  gint64 *row);
