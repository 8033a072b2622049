/* Turns the text of one setting into its field. */
#pragma once

#include "config/setting.h"

/* `record` is the struct that the setting's offset refers to. Relative paths are taken from
 * `folder`. An error names the mistake and the remedy, but not the place. */
gboolean value_set(const Setting *setting, gpointer record, const char *text, const char *folder,
                   GError **error);

/* Gives each setting of `section` its default. */
void value_set_defaults(const char *section, gpointer record);

/* Frees the fields of `section`. */
void value_clear_all(const char *section, gpointer record);
