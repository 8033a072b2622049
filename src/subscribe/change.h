/* One change to an address's subscription, whichever way it was asked for. */
#pragma once

#include "model/recipient.h"

typedef struct {
    gboolean removes;        /* rules go; with neither `rule` nor `filter`, all of them */
    int rule;                /* the number of the rule to remove, or 0 */
    Filter *filter;          /* the rule to add or remove; NULL if none was named */
    Preferences preferences; /* those to set */
} Change;

Change *change_new(void);
void change_free(Change *change);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Change, change_free)

/* The filter or preference that people mean by `word`: "Builders", "--time-zone", "frequency".
 * NULL if none. Borrowed. */
const char *change_field(const char *word);

/* Adds a value to a filter, or sets a preference. `field` is from change_field. Fails with
 * ERROR_USAGE. */
gboolean change_set(Change *change, const char *field, const char *value, GError **error);

/* The same for a cell or an input box, which may be empty or hold several filter values, separated
 * by commas, semicolons or line breaks. Double quotes keep a value whole. */
gboolean change_set_list(Change *change, const char *field, const char *values, GError **error);

/* What change_set_list reads back as the values of `key`. */
char *change_list_of(const Filter *filter, FilterKey key);

/* Makes the change name a rule, so that it means "everything" if no filter is set. */
void change_name_rule(Change *change);

gboolean change_has_preferences(const Change *change);
gboolean change_removes_all(const Change *change);

/* The preference with that index in recipient_preference_names, as recipient_set_preference reads
 * it; NULL if it is unset. */
char *change_preference_text(const Preferences *preferences, int index);

/* For people: "Subscribe to author ada (every week)". */
char *change_describe(const Change *change);
