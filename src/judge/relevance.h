/* Says whether a change has to do with a failure. */
#pragma once

#include "model/cause.h"

/* Whether changing `files` (char *) can cause or cure the failure at all. Unknown files can. */
gboolean relevance_is_possible(const GPtrArray *files, const Cause *cause);
