/* Errors that compilers put on different lines, and that are better known by what they are about.
 */
#pragma once

#include "cause/clue.h"

/* The key of the compiler's error on line `index`, or NULL if its place serves. */
char *topic_key(const Cause *cause, const Block *block, int index);
