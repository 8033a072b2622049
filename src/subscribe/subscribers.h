/* Shows subscriptions: as text, JSON and CSV for the operator, and as a model for templates. */
#pragma once

#include "subscribe/rule_preview.h"
#include "subscribe/subscriptions.h"

typedef enum { SUBSCRIBERS_TEXT, SUBSCRIBERS_JSON, SUBSCRIBERS_CSV } SubscribersFormat;

/* Indexed by SubscribersFormat; NULL-terminated. */
extern const char *const subscribers_format_names[];

/* The header of the CSV; NULL-terminated. */
extern const char *const subscribers_columns[];

/* "daily at 00:00 UTC, as text". All preferences must be set. */
char *subscribers_describe_schedule(const Preferences *all);

char *subscribers_print(const Context *context, SubscribersFormat format);

/* Applies and commits an operator's change. Returns the subscription as it then stands, as text. */
char *subscribers_change(const Context *context, const char *address, const Change *change,
                         GError **error);

/* Starts the model of a reply or a page, with the service's name and addresses.
 * docs/subscriptions.md lists the variables. */
cJSON *subscribers_new_model(const Config *config);

/* Adds the subscriber's rules and manage link. Use it only in a mail to that address, or for a
 * visitor with a valid token. `subscriber` and `preview` may be NULL. */
void subscribers_put_subscription(cJSON *model, const Context *context, const Recipient *subscriber,
                                  RulePreview *preview);
