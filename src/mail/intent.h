/* Reads from a title and message whether a change reverts, relands or fixes earlier ones.
 * docs/verdicts.md lists the spellings. */
#pragma once

#include "model/commit.h"

/* `title` is without the change's own "(#N)". Either argument may be NULL. */
Intent intent_parse(const char *title, const char *message);
