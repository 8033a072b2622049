/* Makes the daily digests of past days again, as mail. */
#pragma once

#include "model/window.h"
#include "store/context.h"

#include <stdio.h>

/* Writes an mbox with one mail for each period of [digest] that has a matching report. Its
 * incidents are as they are known now, and it has no size limit. `filter` may be NULL. */
gboolean past_digests_write(const Context *context, const Window *window, const Filter *filter,
                            FILE *out, GError **error);
