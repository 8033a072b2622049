/* Chooses the line that most reads like the reason for a failure, where no rule knows the tool. */
#pragma once

#include "cause/candidate.h"

/* At most this many lines at the end of a block are scored. */
#define SCORE_LINES 2000

/* Returns the index of the first line that is scored. No earlier line affects the choice. */
int score_start(const LogBlock *block);

/* Returns the index of the best line, or -1 if none stands out. */
int score_choose(const LogBlock *block);

/* Whether the line only counts, repeats or accompanies an error, or tells of what the build
 * survived. */
gboolean score_is_excluded(const LogBlock *block, int index);

/* Whether the line has words such as "cannot", and is not excluded. */
gboolean score_reads_like_error(const LogBlock *block, int index);
