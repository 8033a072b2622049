/* The model for `show`: a digest with every build, and each PR's course. */
#pragma once

#include "view/json.h"

cJSON *history_model(const Digest *digest, GTimeZone *zone);
