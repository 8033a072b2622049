/* Says what a change can reach, by its files alone. docs/verdicts.md lists the rules. */
#pragma once

#include "model/cause.h"

/* Whether changing the file at `path` can cause or cure the failure. */
gboolean reach_is_possible(const char *path, const Cause *cause);

/* Whether the file may decide if, or when, the cause's missing generated file is made. */
gboolean reach_may_generate(const char *path, const Cause *cause);

/* The one of `files` (char *) that is closest to the cause's missing generated file: a file that
 * includes it, or a TableGen or CMake file beside either. Borrowed; NULL for any other cause. */
const char *reach_generator_among(const GPtrArray *files, const Cause *cause);
