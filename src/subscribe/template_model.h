/* What the templates of replies and pages see. docs/subscriptions.md lists the variables. */
#pragma once

#include "subscribe/subscriptions.h"

/* The service's name and addresses. */
cJSON *template_model_new(const Config *config);

/* Adds `address` and, if it is subscribed, its rules and its manage link. Use it only in a mail to
 * that address, or for a visitor with a valid token. */
void template_model_put_subscriber(cJSON *model, const Context *context, const char *address);

/* `changes` holds Change *. */
void template_model_put_changes(cJSON *model, const GPtrArray *changes);
