/* What the templates of replies and pages see. docs/subscriptions.md lists the variables. */
#pragma once

#include "subscribe/desk.h"

/* The service's name and addresses. */
cJSON *context_new(const Config *config);

/* Adds `address` and, if it is subscribed, its rules and the means to change them. So this is only
 * for those who have shown that they read that address's mail, or for a mail to it. */
void context_put_subscriber(cJSON *context, const Desk *desk, const char *address);

/* `changes` holds Change *. */
void context_put_changes(cJSON *context, const GPtrArray *changes);
