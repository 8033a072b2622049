/* Keeps the store in step with the rules that read mail and logs. */
#pragma once

#include "store/context.h"

typedef enum {
    FOR_READING, /* the result is kept only after an upgrade, as a part of the migration */
    FOR_ADDING,
} RediagnoseFor;

/* Reads every stored mail and commit again if a rule or the project's settings have changed. */
gboolean rediagnose_if_rules_changed(const Context *context, RediagnoseFor purpose, GError **error);

/* Replaces `project` by the one that the store was last read for, if that is known. */
void rediagnose_adopt_project(Store *store, Project *project);
