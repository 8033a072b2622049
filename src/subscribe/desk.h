/* Where changes to subscriptions are carried out, for the command line, mail and the web alike.
 * The caller holds the transaction. */
#pragma once

#include "config/config.h"
#include "model/change.h"
#include "model/token.h"
#include "render/templates.h"
#include "store/store.h"

/* All of it is borrowed. */
typedef struct {
    const Config *config;
    Store *store;
    Mustache *templates;
    gint64 now;
} Desk;

/* For a Job, which has the same members. */
#define DESK_OF(job) ((Desk){(job)->config, (job)->store, (job)->templates, (job)->now})

/* NULL unless the address has a rule. */
Recipient *desk_subscriber(const Desk *desk, const char *address);

/* The subscriber's own, filled up from the config. Hold them in a g_auto(Preferences). */
Preferences desk_preferences(const Desk *desk, const Recipient *subscriber);

/* The number of the subscriber's rule with this filter; -1 if there is none. */
int desk_rule_number(const Recipient *subscriber, const Filter *filter);

/* A change that names no rule adds "everything", except that a subscriber can set preferences
 * alone. Any that removes nothing lifts a suspension. Fails with ERROR_NO_INPUT if there is nothing
 * to remove. */
gboolean desk_apply(const Desk *desk, const char *address, const Change *change, GError **error);

/* Applies all of `changes` (Change *) or none, for people who serve themselves: they may hold only
 * so many rules. */
gboolean desk_apply_all(const Desk *desk, const char *address, const GPtrArray *changes,
                        GError **error);

char *desk_sign(const Desk *desk, const Token *token, const char *address);

/* The address that we signed `token` for with this purpose; NULL if we did not, or it has expired.
 * Sets *row, unless that is NULL. */
char *desk_token_address(const Desk *desk, const char *token, TokenPurpose purpose, gint64 *row);
