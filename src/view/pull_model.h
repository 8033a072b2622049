/* The model of one PR with every build, for `show` and the site. */
#pragma once

#include "base/json.h"
#include "view/phrase.h"

/* A PR without its failures. */
cJSON *pull_model_heading(const TimeFormat *clock, const Pull *pull);

/* The JSON of a build, with "when" and "state". */
cJSON *pull_model_build(const TimeFormat *clock, const Pull *pull, const Report *report);

/* Sets "prs" to all of the digest's, as show.txt needs them, and returns that list. */
cJSON *pull_model_put_all(cJSON *model, const View *view);
