/* Builds a Change from the words that people type, and describes it to them. */
#pragma once

#include "model/recipient.h"

/* The problem of a mailed command that would start a subscription without naming a rule. */
#define CHANGE_NEEDS_RULE "say what to follow, such as \"author YOUR-LOGIN\" or \"everything\""

/* The filter or preference that people mean by `word`: "Builders", "--time-zone", "frequency".
 * NULL if none. Borrowed. */
const char *change_field(const char *word);

/* Adds a value to a filter, or sets a preference. `field` is from change_field. Fails with
 * ERROR_USAGE. */
gboolean change_set(Change *change, const char *field, const char *value, GError **error);

/* The same for a cell or an input box, which may be empty or hold several filter values, separated
 * by commas, semicolons, line breaks, "or" or "and"; or by spaces, where no name has one. Double
 * quotes keep a value whole. */
gboolean change_set_list(Change *change, const char *field, const char *values, GError **error);

/* What change_set_list reads back as the values of `key`. */
char *change_list_of(const Filter *filter, FilterKey key);

/* Gives the change an empty filter, which means "everything", unless it has one. */
void change_ensure_filter(Change *change);

/* Whether a cell or a form's field says yes. */
gboolean change_is_yes(const char *value);

/* Reads yes or no, as a cell or a form gives it. Fails with ERROR_USAGE. */
gboolean change_set_alert(Change *change, const char *value, GError **error);

/* Reads words such as "--alert", "alert me at once", "no alerts" or "alerts: off" at the start of
 * `text`. Returns their length; 0 if there are none. */
gsize change_read_alert(const char *text, AlertChoice *choice);

gboolean change_is_empty(const Change *change);
gboolean change_has_preferences(const Change *change);
gboolean change_removes_all(const Change *change);

/* Whether it sets preferences or alerts and names no rule. */
gboolean change_only_adjusts(const Change *change);

/* Returns a sentence such as: Add the rule "author ada" and set every week. */
char *change_describe(const Change *change);
