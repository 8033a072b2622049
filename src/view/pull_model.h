/* The model of one PR with every build, for `show`. */
#pragma once

#include "base/json.h"
#include "view/phrase.h"

/* A PR without its failures. */
cJSON *pull_model_heading(const TimeFormat *clock, const Pull *pull);

/* The model of show.txt: "prs", with all of the digest's. */
cJSON *pull_model_of_all(const View *view);
