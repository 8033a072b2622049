/* Says what Buildbot has yet to tell. */
#pragma once

#include "store/context.h"

/* Adds a sentence to `warnings` for each kind of answer that is overdue. Returns when the first
 * request that failed is made again, or 0 if none did. */
gint64 gaps_list(const Context *context, GPtrArray *warnings);
