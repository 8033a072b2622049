/* What an output does not know. Every output that could be read as "all is well" says it. */
#pragma once

#include "base/json.h"
#include "store/context.h"
#include "view/view.h"

/* What the store lacks of `window`, for every reader. It runs a few queries, so call it once, and
 * give the result to each View. */
GPtrArray *caveats_load(const Context *context, const Window *window);

/* The rest add the caveats about the builders that the view's reader asks for. A view without
 * `caveats` has none at all. */

/* Whether a breakage may be missing from the view. */
gboolean caveats_cast_doubt(const View *view);

/* Sets "caveats", each with "kind" and "message". */
void caveats_put(cJSON *model, const View *view);

/* Sets "warnings" to the messages on gaps in the evidence, and "notes" to the others. Returns the
 * notes. */
cJSON *caveats_put_messages(cJSON *model, const View *view);
