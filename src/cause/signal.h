/* Describes a crash that left no message, from its signal or Windows exception and its stack. */
#pragma once

#include "cause/candidate.h"

/* Whether an exit code, as lit prints it, stands for a signal or a Windows exception. */
gboolean signal_is_exit_code(const char *code);

/* Sets the summary, location, excerpt and key from the crash at line `index`. */
void signal_describe(Candidate *candidate, int index);

/* Returns the last line of a "Stack dump:" after `index` that names a pass or function, or -1. */
int signal_find_activity(const LogBlock *block, int index);

/* Returns the crash that the exit code of the block's target indicates, or NULL. */
Candidate *signal_of_target(const LogBlock *block);
