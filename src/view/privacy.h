/* Keeps mail addresses out of what is published. Models hold none as such, but a log, a title or
 * a name may. */
#pragma once

#include "base/cleanup.h"

/* Cuts each address in `text` down to "ada@...", in place. */
void privacy_mask_text(char *text);

/* The same for every string in a model. */
void privacy_mask(cJSON *model);
