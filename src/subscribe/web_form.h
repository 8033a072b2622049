/* Reads and fills in the form fields for a rule and for preferences. */
#pragma once

#include "subscribe/web_page.h"

/* Sets the filter and the alerts of `change`. Fails with ERROR_USAGE. */
gboolean web_form_read_rule(GHashTable *fields, Change *change, GError **error);

/* Sets the preferences that differ from those `shown`, so that the others keep following the
 * config. Fails with ERROR_USAGE. */
gboolean web_form_read_preferences(GHashTable *fields, const Preferences *shown, Change *change,
                                   GError **error);

/* Adds "fields": what was typed if `fields` is given, else the values of `rule`, which may be NULL
 * too. */
void web_form_put_rule(cJSON *model, GHashTable *fields, const Rule *rule);

/* Adds "preferences": those `shown`, or what was typed over them. One that is unset can be left
 * blank. `fields` may be NULL. */
void web_form_put_preferences(cJSON *model, GHashTable *fields, const Preferences *shown);

/* Adds the lists from which a browser suggests names and zones. */
void web_form_suggest(WebPage *page);
