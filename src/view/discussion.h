/* What people said on a culprit's PR, and what they propose to do about it. This is loaded after
 * the evidence has been judged, so it cannot change a verdict or a state. */
#pragma once

#include "base/json.h"
#include "store/context.h"
#include "view/phrase.h"

/* Sets `last_comment` and `proposals` of each culprit. */
void discussion_load(const Context *context, const Analysis *analysis);

/* Sets "proposed" and "reply", as the JSON has them. */
void discussion_put_json(cJSON *object, const Incident *incident);

/* Sets "discussion" for templates, if the breakage is open and there is something to show. */
void discussion_put(cJSON *object, const Config *config, const TimeFormat *clock,
                    const Incident *incident);
