/* Puts an outline's topics into sections, most urgent first, as far as there is room. */
#pragma once

#include "base/json.h"
#include "view/view.h"

/* Adds "sections" and "left_out" to the model. */
void sections_put(cJSON *model, const View *view, const Room *room);
