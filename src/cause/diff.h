/* The output of diff, in its normal, context and unified forms. */
#pragma once

#include "cause/clue.h"

/* The first difference in a failed command's output, or NULL. Not a rule, because "1c1" has no
 * literal to wait for. */
Clue *diff_find(const Block *block);
