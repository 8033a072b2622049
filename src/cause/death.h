/* A program that died without saying why: its signal or exception, and where it was. */
#pragma once

#include "cause/clue.h"

/* Whether an exit code, as lit prints it, stands for a signal or a Windows exception. */
gboolean death_is_exit_code(const char *code);

/* Gives the clue the summary, place, excerpt and key of the death that the block shows around
 * line `index`. */
void death_describe(Clue *clue, const Block *block, int index);

/* Quotes what LLVM's "Stack dump:" after line `index` says that the program was working on. */
void death_quote_activity(Clue *clue, const Block *block, int index);

/* The death that the exit code of the block's target stands for, or NULL. */
Clue *death_of_target(const Block *block);
