/* Computes a cause's signature: the cause without anything that varies between builders. */
#pragma once

#include "cause/candidate.h"

/* Returns the words of `text` in lower case, without punctuation, folders, temporary files, numbers
 * and addresses. */
char *signature_words(const char *text);

/* Sets the candidate's key to signature_words of `text`. */
void signature_set_key(Candidate *candidate, const char *text);

/* Sets the signature from the candidate's key and the block's test or target. Marks the cause as
 * generic if it is a guess or names nothing specific. */
void signature_assign(Candidate *candidate);
