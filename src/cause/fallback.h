/* The likeliest line, for tools that no rule knows. */
#pragma once

#include "cause/clue.h"

/* The last thing that a failed build command printed, or NULL if it printed nothing of note. */
Clue *fallback_last_words(const Block *block);
