/* Reads and fills the form fields for filters and preferences. `fields` come from a WebRequest. */
#pragma once

#include "base/cleanup.h"
#include "subscribe/change.h"

/* Makes `change` name the rule in the boxes. Fails with ERROR_USAGE. */
gboolean form_read_rule(GHashTable *fields, Change *change, GError **error);

/* Sets only the preferences that differ from those `shown`, so that the others keep following the
 * config. Fails with ERROR_USAGE. */
gboolean form_read_preferences(GHashTable *fields, const Preferences *shown, Change *change,
                               GError **error);

/* Adds "fields": what was typed if `fields` is given, else the values of `filter`, which may be
 * NULL too. */
void form_put_filters(cJSON *model, GHashTable *fields, const Filter *filter);

/* Adds "preferences": those `shown`, or what was typed over them. `fields` may be NULL. */
void form_put_preferences(cJSON *model, GHashTable *fields, const Preferences *shown);
