/* Subscribers, their rules and their delivery state, written out. */
#pragma once

#include "subscribe/desk.h"

typedef enum { MEMBERS_TEXT, MEMBERS_JSON, MEMBERS_CSV } MembersFormat;

/* Indexed by MembersFormat; NULL-terminated. */
extern const char *const members_format_names[];

/* The header of the CSV; NULL-terminated. */
extern const char *const members_columns[];

char *members_print(const Desk *desk, MembersFormat format);

/* One subscriber, as the text format shows them. */
char *members_describe(const Desk *desk, const Recipient *subscriber);

/* One subscriber, as JSON prints them and templates see them. Preferences are those in effect. */
cJSON *members_model(const Desk *desk, const Recipient *subscriber);
