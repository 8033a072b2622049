/* People's notes on an incident, as data and in words. */
#pragma once

#include "base/json.h"
#include "view/phrase.h"

/* Sets "notes" as the JSON has it. */
void note_card_put_json(cJSON *object, const Incident *incident);

/* Sets a card's "notes" to those of all `incidents` (const Incident *), with their words. */
void note_card_put(cJSON *card, const Config *config, const TimeFormat *clock,
                   const GPtrArray *incidents);

/* The words for all of its notes, between semicolons; NULL if it has none. */
char *note_card_describe(const TimeFormat *clock, const Incident *incident);
