/* The breakages that were present at one commit on main, for `show SHA`. */
#pragma once

#include "base/json.h"
#include "view/load.h"
#include "view/view.h"

/* Reads the reports that such breakages may have. */
Selection *at_commit_load(const Context *context, const Commit *commit, GError **error);

/* Chooses those breakages and their reports. */
Digest *at_commit_digest(const Selection *selection, const Commit *commit);

/* The model of show-commit.txt. */
cJSON *at_commit_model(const View *view, const Commit *commit);
