/* `show` for a failure with too many reports to judge at once. They are judged and printed a week
 * at a time, so the PRs come oldest first and not most urgent first. */
#pragma once

#include "store/context.h"

gboolean long_failure_applies(const Context *context, const char *id);

/* Writes to standard output. */
gboolean long_failure_show(const Context *context, const char *id, gboolean as_json,
                           GError **error);
