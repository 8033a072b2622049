/* What a test's name tells: where the test lives, and how to run it again. */
#pragma once

#include "cause/block.h"

/* Suite.Case, if lit's name for a unit test holds it; else NULL. */
char *suite_unit_case(const char *lit_test);

/* Whether `test` names a share of a unit test program, "Unit :: ADT/./ADTTests/3/8". */
gboolean suite_is_shard(const char *test);

/* `test` without shard numbers and without the configuration in its suite's name. */
char *suite_identity(const char *test);

/* The source of a lit test: relative to the repository for a known suite, else the end of the
 * path. NULL for unit tests. */
char *suite_test_file(const char *lit_test);

/* lit's name for the test whose source is `file`; NULL unless a known suite holds it. */
char *suite_name_test(const char *file);

/* A shell command that repeats the block's test or target in the build folder, or NULL. */
char *suite_reproduce(const Block *block);

/* Whether the test is of a compiler or one of its tools. The tests of debuggers and run-time
 * libraries run programs that die on purpose. */
gboolean suite_tests_compiler(const char *lit_test);
