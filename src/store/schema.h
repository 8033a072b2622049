/* The tables, and the way from each earlier format to today's. */
#pragma once

#include "store/store.h"

/* Step N is the script that leads from format N to N + 1; format 0 is an empty file.
 * NULL-terminated. A released step never changes. */
extern const char *const schema_steps[];

/* Takes the missing steps in one transaction, after a backup to PATH.vN.bak. Refuses a newer
 * format and another program's database. */
gboolean schema_migrate(Store *store, const char *const *steps, GError **error);
