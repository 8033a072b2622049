/* The lines in which the short digest counts flakes and machine trouble. */
#pragma once

#include "view/view.h"

/* Returns sentences (char *). A filtered digest also names the PRs that were hit, at most `names`
 * of them, so that its reader knows that they were seen. */
GPtrArray *noise_lines(const View *view, int names);
