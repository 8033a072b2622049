/* lit, FileCheck, clang -verify and the other tools that lit's tests check with. */
#pragma once

#include "cause/clue.h"

/* Replaces *best (which may be NULL) if lit's own word on the test says more: that it timed out,
 * passed unexpectedly, was not built, or died. */
void lit_weigh_outcome(const Block *block, Clue **best);

/* bash does not say which command failed. Where FileCheck found a mismatch, marks as harmless the
 * errors of commands under "not", and of those that the script went on from. */
void lit_excuse_errors(Block *block);
