/* Lists subscribers with their rules and delivery state. */
#pragma once

#include "subscribe/subscriptions.h"

typedef enum { SUBSCRIBERS_TEXT, SUBSCRIBERS_JSON, SUBSCRIBERS_CSV } SubscribersFormat;

/* Indexed by MembersFormat; NULL-terminated. */
extern const char *const subscribers_format_names[];

/* The header of the CSV; NULL-terminated. */
extern const char *const subscribers_columns[];

char *subscribers_print(const Context *context, SubscribersFormat format);

/* One subscriber, as the text format shows them. */
char *subscribers_describe(const Context *context, const Recipient *subscriber);

/* One subscriber, as JSON prints them and templates see them. Preferences are those in effect. */
cJSON *subscribers_model(const Context *context, const Recipient *subscriber);
