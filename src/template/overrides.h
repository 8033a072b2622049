/* Finds the mistakes in an operator's templates that rendering would pass over in silence. */
#pragma once

#include "template/mustache.h"

/* Fails with ERROR_CONFIG if a template in `folder` names a variable that its family lacks, or if
 * nothing uses it. `loader` gets the folder as its data, and given NULL loads the built-in
 * templates. A template that cannot be loaded or parsed is left for its rendering to report. */
gboolean overrides_check(const char *folder, MustacheLoader loader, GError **error);
