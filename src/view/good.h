/* Finds the last good commit. docs/buildbot.md gives the rule. */
#pragma once

#include "view/builder_status.h"

/* Returns the JSON of `good` for `builders` (watched BuilderState *). Its `commit` is null if there
 * is none, and its `message` is a sentence in either case. */
cJSON *good_new(const StatusContext *context, const GPtrArray *builders);
