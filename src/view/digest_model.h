/* Builds the model that the digest templates are rendered from. */
#pragma once

#include "base/json.h"
#include "view/view.h"

/* The model, without the variables that depend on the room. */
cJSON *view_model(const View *view);

/* Sets or replaces those: "sections", "left_out", "noise" and "open_earlier". */
void view_fill(cJSON *model, const View *view, const Room *room);
