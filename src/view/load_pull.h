/* Adds PRs and commits to the evidence, each only once. */
#pragma once

#include "model/evidence.h"
#include "store/context.h"

/* Adds a PR, with its merge and the commits that revert, reland or fix it. */
const Pull *load_pull(const Context *context, Evidence *evidence, const char *repository,
                      int number);

/* Adds the commits that link the report's build, or may repair a failing file at about its time.
 * Their reverts come with them. */
void load_follow_ups(const Context *context, Evidence *evidence, const Report *report);
