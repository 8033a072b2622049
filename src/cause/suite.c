#include "cause/suite.h"

#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

#define SEPARATOR " :: "

typedef struct {
    const char *name;   /* a pattern for text_matches */
    const char *source; /* the tests' folder in the repository */
    const char *build;  /* its twin in the build folder, if all builds agree on one */
} Suite;

static const Suite suites[] = {
    {"LLVM", "llvm/test", "test"},
    {"Clang", "clang/test", "tools/clang/test"},
    {"Clang Tools", "clang-tools-extra/test", "tools/clang/tools/extra/test"},
    {"Clangd", "clang-tools-extra/clangd/test", "tools/clang/tools/extra/clangd/test"},
    {"lld", "lld/test", "tools/lld/test"},
    {"MLIR", "mlir/test", "tools/mlir/test"},
    {"Flang", "flang/test", "tools/flang/test"},
    {"Polly", "polly/test", "tools/polly/test"},
    {"BOLT", "bolt/test", "tools/bolt/test"},
    {"lldb-api", "lldb/test/API", "tools/lldb/test/API"},
    {"lldb-shell", "lldb/test/Shell", "tools/lldb/test/Shell"},
    {"lit", "llvm/utils/lit/tests", "utils/lit/tests"},
    {"cross-project-tests", "cross-project-tests", "projects/cross-project-tests"},
    {"flang-rt", "flang-rt/test", NULL},
    {"libomp", "openmp/runtime/test", NULL},
    {"libomptarget", "offload/test", NULL},
    {"*libc++abi*", "libcxxabi/test", NULL},
    {"*libc++*", "libcxx/test", NULL},
    {"*libunwind*", "libunwind/test", NULL},
    {"AddressSanitizer-*", "compiler-rt/test/asan", NULL},
    {"HWAddressSanitizer-*", "compiler-rt/test/hwasan", NULL},
    {"MemorySanitizer-*", "compiler-rt/test/msan", NULL},
    {"ThreadSanitizer-*", "compiler-rt/test/tsan", NULL},
    {"SanitizerCommon-*", "compiler-rt/test/sanitizer_common", NULL},
    {"UBSan-*", "compiler-rt/test/ubsan", NULL},
};

static const Suite *find_suite(const char *lit_test)
{
    const char *end = strstr(lit_test, SEPARATOR);
    g_autofree char *name = end ? g_strndup(lit_test, end - lit_test) : NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(suites); i++)
        if (text_matches(suites[i].name, name))
            return &suites[i];
    return NULL;
}

gboolean suite_tests_compiler(const char *lit_test)
{
    const Suite *suite = find_suite(lit_test);
    return suite && suite->build &&
           !line_starts_with_any(suite->name, WORDS("lldb", "lit", "cross-project"));
}

/* Offload's names have three parts: "libomptarget :: TRIPLE :: PATH". */
static const char *path_of(const char *test)
{
    const char *last = g_strrstr(test, SEPARATOR);
    return last ? last + strlen(SEPARATOR) : test;
}

/* What follows the program in "LLVM-Unit :: ADT/./ADTTests/REST"; NULL for other tests. */
static const char *after_program(const char *test)
{
    const char *path = path_of(test), *dot = strstr(path, "/./");
    const char *program = dot ? dot + strlen("/./") : line_after(path, "./");
    const char *slash = program ? strchr(program, '/') : NULL;
    return slash ? slash + 1 : NULL;
}

gboolean suite_is_shard(const char *test)
{
    const char *rest = after_program(test);
    return rest && !rest[strspn(rest, G_CSET_DIGITS "/")];
}

char *suite_unit_case(const char *lit_test)
{
    const char *rest = after_program(lit_test);
    if (!rest || suite_is_shard(lit_test))
        return NULL;
    char *name = g_strdup(rest);
    /* Newer lit writes Suite/Case, and a parameter's number may follow. */
    for (char *at = name + strlen(name); at > name && !strchr(rest, '.'); at--) {
        if (at[-1] == '/' && !g_ascii_isdigit(*at)) {
            at[-1] = '.';
            break;
        }
    }
    return name;
}

char *suite_identity(const char *test)
{
    const char *path = path_of(test);
    if (path == test)
        return g_strdup(test);
    g_autofree char *family = g_strndup(test, strcspn(test, "-:"));
    const Suite *suite = find_suite(test);
    gsize length = suite_is_shard(test) ? (gsize)(after_program(test) - path) : strlen(path);
    GString *identity = g_string_new(suite ? suite->source : g_strchomp(family));
    g_string_append_c(identity, '/');
    g_string_append_len(identity, path, (gssize)length);
    g_string_replace(identity, ".exe/", "/", 1);
    return g_string_free(identity, FALSE);
}

char *suite_test_file(const char *lit_test)
{
    if (after_program(lit_test))
        return NULL;
    const Suite *suite = find_suite(lit_test);
    const char *path = path_of(lit_test);
    return suite ? g_strjoin("/", suite->source, path, NULL) : g_strdup(path);
}

char *suite_name_test(const char *file)
{
    for (gsize i = 0; i < G_N_ELEMENTS(suites) && !strstr(file, "/Inputs/"); i++) {
        const char *path = line_after(file, suites[i].source);
        if (path && *path == '/' && suites[i].build)
            return g_strconcat(suites[i].name, SEPARATOR, path + 1, NULL);
    }
    return NULL;
}

/* The log is anyone's text: a word must not act as an option or lead out of the build folder. */
static gboolean is_safe_argument(const char *word)
{
    return word && g_ascii_isalnum(*word) && !strstr(word, "..") && !strchr(word, ':');
}

static char *command_with(const char *command, const char *argument)
{
    if (!is_safe_argument(argument))
        return NULL;
    g_autofree char *quoted = text_shell_word(argument);
    return g_strconcat(command, quoted, NULL);
}

static char *reproduce_unit_test(const Block *block)
{
    static Pattern in_build =
        PATTERN("/((?:tools/(?:clang|lld|lldb|mlir|flang|polly|bolt)/(?:[\\w-]+/){0,4}?)?"
                "unittests/[\\w/-]{0,200}Tests?)(?:\\.exe)?$");
    g_autoptr(GString) path = g_string_new(block->program);
    g_strdelimit(path->str, "\\", '/');
    g_string_replace(path, "/./", "/", 2);
    g_autofree char *program = pattern_capture(&in_build, path->str, 1);
    g_autofree char *command = program ? g_strconcat(program, " --gtest_filter=", NULL) : NULL;
    return command ? command_with(command, block->unit_test) : NULL;
}

char *suite_reproduce(const Block *block)
{
    static Pattern library = PATTERN("CMakeFiles/([^/]{1,200})\\.dir/");
    if (block->unit_test && block->program)
        return reproduce_unit_test(block);
    if (block->lit_test) {
        const Suite *suite = find_suite(block->lit_test);
        if (!suite || !suite->build)
            return NULL;
        g_autofree char *path = g_strjoin("/", suite->build, path_of(block->lit_test), NULL);
        return command_with("bin/llvm-lit -v ", path);
    }
    if (!block->target || block->under_make)
        return NULL;
    g_autofree char *name = pattern_capture(&library, block->target, 1);
    return command_with("ninja ", name ? name : block->target);
}
