/* Finds the mistakes in an operator's templates that rendering would pass over in silence. */
#pragma once

#include "template/families.h"
#include "template/mustache.h"

/* Sets each family's first fault, an ERROR_CONFIG: a template of its own in `folder` names a
 * variable that it lacks, or is used by nothing. `loader` gets the folder as its data, and given
 * NULL loads the built-in templates. A template that cannot be loaded or parsed is left for its
 * rendering to report. */
void overrides_check(const char *folder, MustacheLoader loader, GError *faults[FAMILY_COUNT]);
