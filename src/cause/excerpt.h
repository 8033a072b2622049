/* Picks the lines of a log that a developer needs in order to act on one of its causes. */
#pragma once

#include "model/cause.h"

/* Returns about a dozen lines (char *) with their paths shortened: the failing command, the error
 * with its source line, and what follows it. If `log` is NULL or does not show the cause, they are
 * the cause's own few lines. */
GPtrArray *excerpt_lines(const char *log, const Cause *cause);
