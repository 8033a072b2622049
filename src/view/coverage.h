/* Says where the watched builders stand with one change or one breakage. */
#pragma once

#include "base/json.h"
#include "config/config.h"
#include "store/selection.h"

/* Sets "coverage" as the JSON has it, or to null if it is not known. Returns it in words. */
char *coverage_put(cJSON *object, const Config *config, const Selection *selection,
                   const Pull *pull);

/* A sentence on the builders that have yet to build the commit; NULL if there are none. */
char *coverage_describe_unreached(const Config *config, const Selection *selection,
                                  const Commit *commit);

/* The builders (const BuilderState *) that build what fails, and pass where the breakage is
 * present. */
GPtrArray *coverage_passing(const Selection *selection, const Incident *incident);

/* The tags and words of names (char *) that all its builders have, and none of those that pass.
 * `passing` is from coverage_passing, or NULL to have that called only if it is needed. */
GPtrArray *coverage_only_on(const Selection *selection, const Incident *incident,
                            GPtrArray *passing);
