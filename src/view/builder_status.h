/* Where a watched builder stands now, and what silence means for a reader. */
#pragma once

#include "base/json.h"
#include "view/phrase.h"

/* Sets "watched", and for a watched builder that has built something: "red_now", "red_since",
 * "last_green" {"commit", "short_commit", "url", "time"} and the sentence "standing". `state` may
 * be NULL. */
void builder_status_put(cJSON *object, const Config *config, const TimeFormat *clock,
                        const BuilderState *state);

/* The state of one of the evidence's builders, or NULL. */
const BuilderState *builder_status_find(const View *view, const char *name);

/* Whether the reader asks for this builder by name, and for no author. */
gboolean builder_status_is_followed(const View *view, const char *name);

/* The note that silence does not mean green, or NULL if all that the reader asks for is watched. */
char *builder_status_silence(const View *view);
