/* Derives from a lit test's name where the test's source is and how to run it again. Results are
 * newly allocated. */
#pragma once

#include "cause/block.h"
#include "model/llvm_tree.h"

/* Returns the suite of a lit test, which is borrowed, or NULL if it is unknown. */
const LlvmSuite *test_name_suite(const char *lit_test);

/* Returns Suite.Case if lit's name for a unit test contains it, or else NULL. */
char *test_name_unit_case(const char *lit_test);

/* Whether `test` names a shard of a unit test program: "Unit :: ADT/./ADTTests/3/8". */
gboolean test_name_is_shard(const char *test);

/* Returns `test` without shard numbers and without the configuration in its suite's name. */
char *test_name_identity(const char *test);

/* Returns the test's source file, or NULL for a unit test. If the suite is unknown, the result is
 * only the end of the path. */
char *test_name_to_file(const char *lit_test);

/* Returns lit's name for the test in `file`, or NULL if its suite is unknown. */
char *test_name_from_file(const char *file);

/* The same for the first test file that the block's commands name. */
char *test_name_from_commands(const LogBlock *block);

/* Returns a command that repeats the block's test or target in the build folder, or NULL. */
char *test_name_reproduce(const LogBlock *block);
