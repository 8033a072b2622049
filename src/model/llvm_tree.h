/* The layout of llvm-project and of its build folder. Nothing here does I/O. Unless a comment says
 * otherwise, a path is relative to the repository and has forward slashes. */
#pragma once

#include <glib.h>

/* Builders point CMake at this folder. */
#define LLVM_CMAKE_FOLDER "llvm-project/llvm/"

/* Regular expressions for the build targets that run tests, and that link a unit test. */
#define LLVM_CHECK_TARGET "\\bcheck-|\\.__(?:unit|hermetic)__$|CMakeFiles.libc\\.test"
#define LLVM_UNIT_TEST_TARGET "unittests/(?:\\w++/){0,9}\\w++$"

/* A regular expression for the name of a folder that holds tests of any kind. */
#define LLVM_TEST_FOLDERS "(?:tests?|lit|unittests?)"

/* The same for the extension of a translation unit. */
#define LLVM_COMPILED "\\.(?:c|cc|cpp|cxx|cppm|mm?|cu|cl|hip|[sS]|[fF]\\d\\d)"

typedef struct {
    const char *name;   /* lit's name for the suite, as a pattern for text_matches */
    const char *source; /* its folder in the repository */
    const char *build;  /* its folder in the build folder; NULL if that depends on the builder */
    gboolean tests_compiler; /* FALSE for debuggers, run-time libraries and lit itself */
} LlvmSuite;

/* These find a lit test suite by its name or by the file of one of its tests, or return NULL. */
const LlvmSuite *llvm_suite_named(const char *name);
const LlvmSuite *llvm_suite_of_file(const char *path);

/* The same by a test's name as lit prints it, which may be NULL. A unit test, such as
 * "Clang-Unit :: x", gives the lit suite of its project. */
const LlvmSuite *llvm_suite_of_test(const char *test);

/* Whether `name` is a project, spelt as in the tags of a mail's subject: "clang". */
gboolean llvm_is_project(const char *name);

/* Whether builders of any project may read this top folder or top-level file, as they do cmake/. */
gboolean llvm_is_common_folder(const char *name);

/* The project that holds `path`, as a static string; NULL for any other folder. */
const char *llvm_project_of(const char *path);

/* Whether `project` may be needed to build and run the test or source file at `path`, or with
 * `only_to_compile`, to compile it. A path outside the known projects may need any. */
gboolean llvm_is_used_by(const char *project, const char *path, gboolean only_to_compile);

/* Whether the file is a translation unit; or that, a header or TableGen's input. */
gboolean llvm_is_compiled(const char *path);
gboolean llvm_is_code(const char *path);

gboolean llvm_is_cmake_file(const char *path);

/* Whether it is one of a project's main CMake files, which can set options for the whole build. */
gboolean llvm_configures_project(const char *path);

/* Makes a builder's path relative to the repository. Returns a new string, or NULL if the file is
 * outside the repository. */
char *llvm_relative_path(const char *path);

/* Makes a builder's path of a unit test program relative to the build folder, in the same way. */
char *llvm_unit_test_program(const char *path);

/* The same for the folder of a run-time library's lit suite, with which `text` must end. */
char *llvm_runtime_suite_folder(const char *text);

/* Whether the file is in a project's folder of lit tests. */
gboolean llvm_is_test_file(const char *path);

/* Returns the part of `path`, which may be absolute, below a folder of tests; or NULL. Borrowed. */
const char *llvm_below_tests(const char *path);

/* Whether an identifier is in the logs of all kinds of failure, as the names of tools are. */
gboolean llvm_is_common_symbol(const char *name);

/* Whether the file is only read by people, or by the build of the documentation. */
gboolean llvm_is_docs(const char *path);

/* Whether the file is a lit test or its input, which the build itself never reads. */
gboolean llvm_is_lit_input(const char *path);

/* Whether the file belongs to Bazel, gn or the checks of PRs, which no CMake build reads. */
gboolean llvm_is_other_build_system(const char *path);

/* Whether a top folder holds nothing else. */
gboolean llvm_is_other_build_folder(const char *name);

/* Whether the file holds containers, casts or the like, where a failure is the caller's fault. */
gboolean llvm_is_utility_code(const char *path);

/* Whether the file is in a core library, whose assertions catch many unrelated mistakes. */
gboolean llvm_is_shared_code(const char *path);

/* Whether the file holds a sanitizer's replacements for library functions such as malloc. */
gboolean llvm_is_interceptor(const char *path);
