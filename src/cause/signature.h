/* What stays of a cause when all that varies between builders is removed. */
#pragma once

#include "cause/clue.h"

/* The words of `text` in lower case, without punctuation, folders, temporary files, numbers and
 * addresses. */
char *signature_words(const char *text);

/* Sets the cause's signature from the clue's key and the block's test or target, and marks the
 * cause generic if neither names anything. */
void signature_assign(Clue *clue, const Block *block);
