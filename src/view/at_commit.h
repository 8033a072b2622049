/* The breakages that were present at one commit on main, for `show SHA`. */
#pragma once

#include "base/json.h"
#include "view/load.h"
#include "view/view.h"

/* Asks for the reports that such breakages may have. */
LoadRequest at_commit_request(const Commit *commit);

/* Chooses those breakages and their reports. */
Digest *at_commit_digest(const Analysis *analysis, const Commit *commit);

/* The model of show-commit.txt. */
cJSON *at_commit_model(const View *view, const Commit *commit);
