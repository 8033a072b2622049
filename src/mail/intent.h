/* Reads from a title and message whether a change reverts, relands or fixes earlier ones.
 * docs/verdicts.md lists the spellings. */
#pragma once

#include "model/commit.h"

/* `title` is without the change's own "(#N)". It and `message` may be NULL. `repository` is the
 * change's own, as "owner/name"; a PR of any other is no target. */
Intent intent_parse(const char *title, const char *message, const char *repository);
