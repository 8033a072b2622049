/* The likeliest line, for tools that no rule knows. */
#pragma once

#include "cause/clue.h"

/* The first line with a word of complaint, or else the last words of a failed command; or NULL. */
Clue *fallback_guess(const Block *block);
