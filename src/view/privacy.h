/* Keeps mail addresses out of what is published. Models hold none as such, but a log, a title or
 * a name may. */
#pragma once

#include "base/cleanup.h"

/* Applies address_mask to every string in a model. */
void privacy_mask(cJSON *model);
