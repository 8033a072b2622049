/* A program that died without saying why: its signal or exception, and where it was. */
#pragma once

#include "cause/clue.h"

/* "SIGSEGV" or "exception 0xC0000005 (access violation)" for an exit code as lit, a shell or
 * Windows prints it. NULL for an ordinary exit. */
char *death_name_exit_code(const char *code);

/* Gives the clue the summary, place, excerpt and key of the death that the block shows around
 * line `index`. */
void death_describe(Clue *clue, const Block *block, int index);

/* Quotes what LLVM's "Stack dump:" after line `index` says that the program was working on. */
void death_quote_activity(Clue *clue, const Block *block, int index);
