/* The store's formats. */
#pragma once

/* NULL-terminated scripts. The first makes a new store in the newest format, and the one at index N
 * migrates format N to N + 1. A released migration never changes. */
extern const char *const schema_steps[];
