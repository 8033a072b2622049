/* The part of a card that says how far an incident reaches, and how its builders stand. */
#pragma once

#include "base/json.h"
#include "view/card_context.h"

/* `reports` (const Report *, by time) are those that the card is about. For noise there may be
 * none, and the stored figures are given. */
void card_extent_put(cJSON *card, const CardContext *context, const Topic *topic,
                     const GPtrArray *reports);
