/* Cuts a log into blocks, by the marks of Buildbot, ninja, lit and unit test frameworks, and
 * finds the best clue in each. Memory does not grow with the log. */
#pragma once

#include "cause/clue.h"

/* Takes `clue`, which is NULL if the block shows nothing. Returns FALSE to end the reading. */
typedef gboolean (*SplitHandler)(const Block *block, Clue *clue, gpointer data);

/* `rules` holds the operator's CauseRule *, or is NULL. Returns the name of the last step, or
 * NULL. */
char *split_log(const char *log, gsize length, const GPtrArray *rules, SplitHandler handler,
                gpointer data);
