/* The state of an installation, as `status` shows it. */
#pragma once

#include "store/context.h"

/* `faults` comes from health_faults. With `for_people`, times are in the configured zone and counts
 * come with their nouns, as status.txt needs them. */
cJSON *status_model(const Context *context, const GPtrArray *faults, gboolean for_people);
