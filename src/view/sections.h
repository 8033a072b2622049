/* Deals a digest's failures out into sections, most urgent first, as far as there is room. */
#pragma once

#include "view/view.h"

/* Adds "sections" and "left_out" to the model. */
void sections_put(cJSON *model, const View *view, const Detail *detail);
