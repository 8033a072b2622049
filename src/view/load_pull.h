/* Adds PRs and commits to the evidence, each only once. */
#pragma once

#include "model/evidence.h"
#include "store/context.h"

/* Adds a PR, with its merge and the commits that revert, reland or fix it. */
const Pull *load_pull(const Context *context, Evidence *evidence, const char *repository,
                      int number);

/* Adds the commits that link the report's build as what they fix. */
void load_build_fixes(const Context *context, Evidence *evidence, const Report *report);
