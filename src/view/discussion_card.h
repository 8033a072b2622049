/* What people said on a culprit's PR, and what they propose to do about it. */
#pragma once

#include "base/json.h"
#include "store/context.h"
#include "view/phrase.h"

/* Sets "proposed" and "reply", as the JSON has them. */
void discussion_card_put_json(cJSON *object, const Incident *incident);

/* Sets "discussion" for templates, if the breakage is open and there is something to show. */
void discussion_card_put(cJSON *object, const Config *config, const TimeFormat *clock,
                         const Incident *incident);
