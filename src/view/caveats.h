/* What an output does not know. Every output that could be read as "all is well" says it. */
#pragma once

#include "base/json.h"
#include "store/context.h"
#include "view/view.h"

typedef enum {
    CAVEAT_SOURCE,   /* mail may be missing */
    CAVEAT_BUILDBOT, /* builds may be */
    CAVEAT_UNPLACED,
    CAVEAT_UNKNOWN_BUILDERS,
} CaveatKind;

typedef struct {
    CaveatKind kind;
    char *message;
} Caveat;

/* Caveat *: what the store lacks of `window`, for every reader. It runs a few queries, so call it
 * once, and give the result to each View. */
GPtrArray *caveats_load(const Context *context, const Window *window);

/* Caveat *: the view's, and those about the builders that its reader asks for. There are none if
 * the view has no `caveats`. */
GPtrArray *caveats_of(const View *view);

/* Whether it tells of a gap in the evidence. A large farm always has some unknown builders. */
gboolean caveats_is_warning(const Caveat *caveat);

/* Sets "caveats" to those of caveats_of, each with "kind" and "message". */
void caveats_put(cJSON *model, const View *view);
