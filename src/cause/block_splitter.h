/* Splits a log into blocks at its markers, and finds the best candidate in each block. Memory use
 * does not grow with the log. */
#pragma once

#include "cause/candidate.h"

/* Takes ownership of `candidate`, which is NULL if none was found. Returns FALSE to stop. */
typedef gboolean (*BlockHandler)(const LogBlock *block, Candidate *candidate, gpointer data);

/* `rules` holds the operator's CauseRule *, or is NULL; `trace` is as in LogBlock. Returns the name
 * of the last step, or NULL. */
char *block_split_log(const char *log, gsize length, const GPtrArray *rules, GPtrArray *trace,
                      BlockHandler handler, gpointer data);
