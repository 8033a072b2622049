#include "model/llvm_tree.h"

#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

#define IS_ONE_OF(name, ...) is_among(name, (const char *const[]){__VA_ARGS__, NULL})

#define PROJECTS                                                                                   \
    "bolt", "clang", "clang-tools-extra", "compiler-rt", "cross-project-tests", "flang",           \
        "flang-rt", "libc", "libclc", "libcxx", "libcxxabi", "libsycl", "libunwind", "lld",        \
        "lldb", "llvm", "mlir", "offload", "openmp", "orc-rt", "polly", "pstl"

static const LlvmSuite suites[] = {
    {"LLVM", "llvm/test", "test", TRUE},
    {"Clang", "clang/test", "tools/clang/test", TRUE},
    {"Clang Tools", "clang-tools-extra/test", "tools/clang/tools/extra/test", TRUE},
    {"Clangd", "clang-tools-extra/clangd/test", "tools/clang/tools/extra/clangd/test", TRUE},
    {"lld", "lld/test", "tools/lld/test", TRUE},
    {"MLIR", "mlir/test", "tools/mlir/test", TRUE},
    {"Flang", "flang/test", "tools/flang/test", TRUE},
    {"Polly", "polly/test", "tools/polly/test", TRUE},
    {"BOLT", "bolt/test", "tools/bolt/test", TRUE},
    {"lldb-api", "lldb/test/API", "tools/lldb/test/API", FALSE},
    {"lldb-shell", "lldb/test/Shell", "tools/lldb/test/Shell", FALSE},
    {"lit", "llvm/utils/lit/tests", "utils/lit/tests", FALSE},
    {"cross-project-tests", "cross-project-tests", "projects/cross-project-tests", FALSE},
    {"flang-rt", "flang-rt/test", NULL, FALSE},
    {"libomp", "openmp/runtime/test", NULL, FALSE},
    {"libomptarget", "offload/test", NULL, FALSE},
    {"*libc++abi*", "libcxxabi/test", NULL, FALSE},
    {"*libc++*", "libcxx/test", NULL, FALSE},
    {"*libunwind*", "libunwind/test", NULL, FALSE},
    {"AddressSanitizer-*", "compiler-rt/test/asan", NULL, FALSE},
    {"HWAddressSanitizer-*", "compiler-rt/test/hwasan", NULL, FALSE},
    {"MemorySanitizer-*", "compiler-rt/test/msan", NULL, FALSE},
    {"ThreadSanitizer-*", "compiler-rt/test/tsan", NULL, FALSE},
    {"SanitizerCommon-*", "compiler-rt/test/sanitizer_common", NULL, FALSE},
    {"LeakSanitizer-*", "compiler-rt/test/lsan", NULL, FALSE},
    {"libFuzzer*", "compiler-rt/test/fuzzer", NULL, FALSE},
    {"Profile-*", "compiler-rt/test/profile", NULL, FALSE},
    {"Builtins-*", "compiler-rt/test/builtins/Unit", NULL, FALSE},
    {"XRay-*", "compiler-rt/test/xray", NULL, FALSE},
    {"UBSan-*", "compiler-rt/test/ubsan", NULL, FALSE},
};

/* The projects outside the toolchain, and patterns for the paths that use them. Later stages are
 * built with every other project. */
static const struct {
    const char *project;
    const char *users[8];
} leaves[] = {
    {"bolt", {NULL}},
    {"clang-tools-extra", {"libc/*", "libcxx/*"}}, /* they run clang-tidy */
    {"cross-project-tests", {NULL}},
    {"flang", {"flang-rt/*", "offload/*", "openmp/*"}},
    {"flang-rt", {"flang/*", "offload/*", "openmp/*"}},
    {"libclc", {"libsycl/*"}},
    {"libsycl", {NULL}},
    {"lldb", {"cross-project-tests*"}},
    {"mlir", {"flang*", "clang/*CIR*", "offload/*", "openmp/*", "cross-project-tests*"}},
    {"offload", {"openmp/*", "libc/*", "libsycl/*"}},
    {"openmp", {"offload/*", "flang*", "mlir/test/*"}},
    {"polly", {NULL}},
};

/* Every word of a commit passes through here, and g_strv_contains is several times slower. */
static gboolean is_among(const char *name, const char *const *names)
{
    while (*names && (**names != *name || strcmp(*names, name) != 0))
        names++;
    return *names != NULL;
}

const char *llvm_project_of(const char *path)
{
    static const char *const projects[] = {PROJECTS};
    gsize length = strcspn(path, "/");
    for (gsize i = 0; i < G_N_ELEMENTS(projects); i++)
        if (strncmp(path, projects[i], length) == 0 && !projects[i][length])
            return projects[i];
    return NULL;
}

gboolean llvm_is_used_by(const char *project, const char *path, gboolean only_to_compile)
{
    const char *user = llvm_project_of(path);
    if (!user || strcmp(user, project) == 0)
        return TRUE;
    for (gsize i = 0; i < G_N_ELEMENTS(leaves); i++) {
        if (strcmp(leaves[i].project, project) != 0)
            continue;
        for (const char *const *pattern = leaves[i].users; *pattern; pattern++)
            if (text_matches(*pattern, path))
                return TRUE;
        return FALSE;
    }
    return !only_to_compile || strcmp(project, "lld") != 0;
}

gboolean llvm_is_compiled(const char *path)
{
    static Pattern compiled = PATTERN(LLVM_COMPILED "$");
    return pattern_test(&compiled, path);
}

gboolean llvm_is_code(const char *path)
{
    static Pattern code = PATTERN("(?:" LLVM_COMPILED "|\\.(?:def|h|hpp|inc|td))$");
    return pattern_test(&code, path);
}

gboolean llvm_is_cmake_file(const char *path)
{
    return g_str_has_suffix(path, "CMakeLists.txt") || strstr(path, ".cmake");
}

gboolean llvm_configures_project(const char *path)
{
    const char *below = strchrnul(path, '/');
    return strcmp(below, "/CMakeLists.txt") == 0 || g_str_has_prefix(below, "/cmake/");
}

const LlvmSuite *llvm_suite_named(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(suites); i++)
        if (text_matches(suites[i].name, name))
            return &suites[i];
    return NULL;
}

const LlvmSuite *llvm_suite_of_test(const char *test)
{
    static Pattern suite = PATTERN("^(.+?)(?:-Unit| Unit Tests)? :: ");
    g_autofree char *name = pattern_capture(&suite, test, 1);
    return name ? llvm_suite_named(name) : NULL;
}

const LlvmSuite *llvm_suite_of_file(const char *path)
{
    for (gsize i = 0; i < G_N_ELEMENTS(suites); i++)
        if (g_str_has_prefix(path, suites[i].source) && path[strlen(suites[i].source)] == '/')
            return strstr(path, "/Inputs/") ? NULL : &suites[i];
    return NULL;
}

/* Mail also has tags for runtimes/, which holds only build files, and for a former project. */
gboolean llvm_is_project(const char *name)
{
    static const char *const names[] = {PROJECTS, "runtimes", "debuginfo-tests", NULL};
    return is_among(name, names);
}

gboolean llvm_is_common_folder(const char *name)
{
    return !IS_ONE_OF(name, PROJECTS, "debuginfo-tests");
}

static gboolean is_source_folder(const char *name)
{
    return IS_ONE_OF(name, PROJECTS, "third-party");
}

/* Whether parts[i] is a top folder of the repository, judging by its parent and child alone. */
static gboolean looks_like_root(char **parts, int i)
{
    const char *parent = i > 0 ? parts[i - 1] : "..", *child = parts[i + 1];
    if (!is_source_folder(parts[i]) || !child || is_source_folder(child))
        return FALSE;
    /* The build folder repeats the projects' names below these folders. */
    if (IS_ONE_OF(parent, "tools", "projects", "include", "lib", "runtimes-bins"))
        return FALSE;
    if (IS_ONE_OF(parent, "llvm", ".."))
        return TRUE;
    if (strcmp(child, "src") == 0)
        return strcmp(parts[i], "llvm") != 0;
    return IS_ONE_OF(child, "lib", "include", "test", "unittests", "unittest", "tools", "utils",
                     "docs", "source", "cmake", "examples", "packages", "runtime", "bindings",
                     "python", "clangd", "clang-tidy", "ELF", "COFF", "MachO", "wasm", "Common",
                     "libomptarget", "plugins-nextgen", "CMakeLists.txt");
}

static int find_root(char **parts)
{
    int count = (int)g_strv_length(parts);
    for (int i = count - 2; i > 0; i--)
        if ((g_str_has_suffix(parts[i - 1], "llvm-project") ||
             IS_ONE_OF(parts[i - 1], "llvm.src")) &&
            (is_source_folder(parts[i]) || IS_ONE_OF(parts[i], "cmake", "runtimes", "utils")))
            return i;
    for (int i = 0; i < count; i++)
        if (looks_like_root(parts, i))
            return i;
    return -1;
}

/* The components of `path`, with "." and inner ".." resolved. They point into `path`. */
static char **split_in_place(char *path)
{
    GPtrArray *parts = g_ptr_array_new();
    char *rest = NULL;
    for (char *part = strtok_r(path, "/\\", &rest); part; part = strtok_r(NULL, "/\\", &rest)) {
        if (strcmp(part, "..") == 0 && parts->len > 0 &&
            strcmp(parts->pdata[parts->len - 1], "..") != 0)
            g_ptr_array_remove_index(parts, parts->len - 1);
        else if (strcmp(part, ".") != 0)
            g_ptr_array_add(parts, part);
    }
    g_ptr_array_add(parts, NULL);
    return (char **)g_ptr_array_free(parts, FALSE);
}

char *llvm_relative_path(const char *path)
{
    g_autofree char *copy = g_strdup(path);
    g_autofree char **parts = split_in_place(copy);
    int root = find_root(parts);
    return root < 0 ? NULL : g_strjoinv("/", parts + root);
}

char *llvm_unit_test_program(const char *path)
{
    static Pattern in_build =
        PATTERN("/((?:tools/(?:clang|lld|lldb|mlir|flang|polly|bolt)/(?:[\\w-]+/){0,4}?)?"
                "unittests/[\\w/-]{0,200}Tests?)(?:\\.exe)?$");
    g_autoptr(GString) plain = g_string_new(path);
    g_strdelimit(plain->str, "\\", '/');
    g_string_replace(plain, "/./", "/", 2);
    return pattern_capture(&in_build, plain->str, 1);
}

char *llvm_runtime_suite_folder(const char *text)
{
    static Pattern in_build =
        PATTERN("/((?:runtimes/[\\w.-]{1,100}-bins/|projects/)?"
                "(?:compiler-rt|openmp(?:/\\w++){0,2}?|offload|libcxx|libcxxabi|libunwind|flang-rt)"
                "/test(?:/[\\w.+-]++){0,4})$");
    return pattern_capture(&in_build, text, 1);
}

gboolean llvm_is_test_file(const char *path)
{
    return strstr(path, "/test/") != NULL;
}

const char *llvm_below_tests(const char *path)
{
    static Pattern folder = PATTERN("(?:^|/)" LLVM_TEST_FOLDERS "/");
    g_autoptr(Match) match = pattern_match(&folder, path);
    return match ? match->end : NULL;
}

gboolean llvm_is_common_symbol(const char *name)
{
    static Pattern common = PATTERN(
        "^(?:FileCheck|CMake\\w*|\\w+Sanitizer|Small(?:Vector|PtrSet|String)\\w*|StringRef|ArrayRef|Dense(?:Map|Set)|raw_ostream|unique_ptr|static_\\w+|dyn_cast|u?int\\d+_t"
        "|size_t|llvm|clang|mlir|const|void|bool|char|unsigned|auto)$");
    return pattern_test(&common, name);
}

gboolean llvm_is_docs(const char *path)
{
    static Pattern docs = PATTERN("(?:^|/)(?:docs|www)/|\\.(?:rst|md)$");
    return pattern_test(&docs, path) && !llvm_is_test_file(path) &&
           !g_str_has_suffix(path, "CMakeLists.txt") && !g_str_has_suffix(path, ".td");
}

gboolean llvm_is_lit_input(const char *path)
{
    /* Some suites build helper libraries from sources among their tests. */
    static Pattern built = PATTERN("CMakeLists\\.txt$|/test/(?:lib|CAPI)/");
    const LlvmSuite *suite = llvm_suite_of_file(path);
    return suite && suite->tests_compiler && !pattern_test(&built, path);
}

gboolean llvm_is_other_build_system(const char *path)
{
    return g_str_has_prefix(path, "utils/bazel/") || g_str_has_prefix(path, "llvm/utils/gn/") ||
           g_str_has_prefix(path, ".github/") || g_str_has_prefix(path, ".ci/");
}

gboolean llvm_is_other_build_folder(const char *name)
{
    return IS_ONE_OF(name, "utils", ".github", ".ci");
}

gboolean llvm_is_utility_code(const char *path)
{
    static Pattern utility = PATTERN(
        "^(?:llvm/include/llvm/(?:ADT|Support)/|libcxx/include/|third-party/"
        "|llvm/lib/IR/User\\.cpp$"
        "|llvm/lib/Support/(?:APFloat|APInt|FoldingSet|MemAlloc|SmallPtrSet|SmallVector|StringMap"
        "|StringRef|Twine|raw_ostream)\\.cpp$)");
    return pattern_test(&utility, path);
}

gboolean llvm_is_shared_code(const char *path)
{
    /* An assertion on macOS gives the file's name without its folder. */
    static Pattern shared = PATTERN("^(?:llvm/lib/(?:Support|IR)/|mlir/lib/IR/"
                                    "|(?:APInt|Value|Type|Constants|Instructions|Operation)\\.)");
    return pattern_test(&shared, path);
}

gboolean llvm_is_interceptor(const char *path)
{
    static Pattern interceptor = PATTERN("^compiler-rt/lib/.*_(?:interceptors|malloc_|new_delete)");
    return pattern_test(&interceptor, path);
}
