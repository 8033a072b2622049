/* The tables, and the way from each earlier format to today's. */
#pragma once

/* Step N is the script that leads from format N to N + 1; format 0 is an empty file.
 * NULL-terminated. A released step never changes. Foreign keys are off while a step runs. */
extern const char *const schema_steps[];
