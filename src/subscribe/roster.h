/* Subscribers, their rules and their delivery state, written out. */
#pragma once

#include "subscribe/desk.h"

typedef enum { ROSTER_TEXT, ROSTER_JSON, ROSTER_CSV } RosterFormat;

/* Indexed by RosterFormat; NULL-terminated. */
extern const char *const roster_format_names[];

/* The header of the CSV; NULL-terminated. */
extern const char *const roster_columns[];

char *roster_print(const Desk *desk, RosterFormat format);

/* One subscriber, as the text format shows them. */
char *roster_describe(const Desk *desk, const Recipient *subscriber);

/* One subscriber, as JSON prints them and templates see them. Preferences are those in effect. */
cJSON *roster_model(const Desk *desk, const Recipient *subscriber);
