/* Keeps the store in step with the rules that read mail and logs. */
#pragma once

#include "store/context.h"

/* Reads every stored mail and commit again if a rule or the project's settings have changed. */
gboolean rediagnose_if_rules_changed(const Context *context, GError **error);
