/* The few lines that the short digest gives a topic of breakages. */
#pragma once

#include "base/json.h"
#include "view/phrase.h"
#include "view/view.h"

cJSON *short_card(const View *view, const Topic *topic);

/* The reason for one of the topic's incidents, and the other PRs that it was reported on. */
char *short_card_reason(const View *view, const Topic *topic, const Incident *incident);

/* Sets "suspects": those that a sighting of batches names, or none. */
void short_card_put_suspects(cJSON *object, const TimeFormat *clock, const Sighting *sighting);
