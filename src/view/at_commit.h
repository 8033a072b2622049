/* The breakages that were present at one commit on main, for `show SHA`. */
#pragma once

#include "model/commit.h"
#include "store/context.h"

/* Returns the text or JSON to print. */
char *at_commit_describe(const Context *context, const Commit *commit, gboolean as_json,
                         GError **error);
