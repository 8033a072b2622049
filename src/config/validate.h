/* The rules that tie several settings together. */
#pragma once

#include "config/config.h"

/* Checks one section once the whole file is read. `record` is its SourceConfig or CauseRule, or
 * else `config`. An error does not name the place. */
gboolean validate_section(const Config *config, const char *section, gconstpointer record,
                          GError **error);
