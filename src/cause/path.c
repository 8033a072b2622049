#include "cause/path.h"

#include "cause/line.h"

#include <string.h>

/* "/usr/bin/ld" reads well as it is; anything deeper is likely to be a builder's own folder. */
#define SHORT_PATH_SEPARATORS 3

static const char *const projects[] = {
    "llvm",    "clang",     "clang-tools-extra",   "lld",    "lldb",        "mlir",
    "flang",   "flang-rt",  "compiler-rt",         "libc",   "libclc",      "libcxx",
    "libsycl", "libcxxabi", "libunwind",           "openmp", "offload",     "orc-rt",
    "polly",   "bolt",      "cross-project-tests", "pstl",   "third-party", NULL,
};

/* The parts of llvm/lib/Support that hold their callers' data. */
static const char *const containers[] = {
    "APFloat.cpp",
    "APInt.cpp",
    "FoldingSet.cpp",
    "MemAlloc.cpp",
    "SmallPtrSet.cpp",
    "SmallVector.cpp",
    "StringMap.cpp",
    "StringRef.cpp",
    "Twine.cpp",
    "raw_ostream.cpp",
    NULL,
};

static gboolean is_one_of(const char *name, const char *const *names)
{
    return name && g_strv_contains(names, name);
}

static gboolean is_checkout(const char *name)
{
    return g_str_has_suffix(name, "llvm-project") || strcmp(name, "llvm.src") == 0;
}

/* Whether the repository starts at parts[i], going by the names around it alone. */
static gboolean looks_like_root(char **parts, int i)
{
    const char *parent = i > 0 ? parts[i - 1] : "..", *child = parts[i + 1];
    if (!is_one_of(parts[i], projects) || !child || is_one_of(child, projects))
        return FALSE;
    /* The build folder mirrors the projects' names below these. */
    if (is_one_of(parent, WORDS("tools", "projects", "include", "lib", "runtimes-bins")))
        return FALSE;
    if (is_one_of(parent, WORDS("llvm", "..")))
        return TRUE;
    if (strcmp(child, "src") == 0)
        return strcmp(parts[i], "llvm") != 0;
    return is_one_of(child,
                     WORDS("lib", "include", "test", "unittests", "unittest", "tools", "utils",
                           "docs", "source", "cmake", "examples", "packages", "runtime", "bindings",
                           "python", "clangd", "clang-tidy", "ELF", "COFF", "MachO", "wasm",
                           "Common", "libomptarget", "plugins-nextgen", "CMakeLists.txt"));
}

static int find_root(char **parts)
{
    int count = (int)g_strv_length(parts);
    for (int i = count - 2; i > 0; i--)
        if (is_checkout(parts[i - 1]) && (is_one_of(parts[i], projects) ||
                                          is_one_of(parts[i], WORDS("cmake", "runtimes", "utils"))))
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

char *path_in_repository(const char *path)
{
    g_autofree char *copy = g_strdup(path);
    g_autofree char **parts = split_in_place(copy);
    int root = find_root(parts);
    return root < 0 ? NULL : g_strjoinv("/", parts + root);
}

const char *path_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

char *path_portable(const char *path)
{
    char *relative = path_in_repository(path);
    return relative ? relative : g_strdup(path_name(path));
}

static gboolean is_long(const char *path)
{
    int separators = 0;
    for (; *path; path++)
        separators += *path == '/' || *path == '\\';
    return separators > SHORT_PATH_SEPARATORS;
}

/* The start, no earlier than `from`, of the absolute or "../" path whose first separator is at
 * `separator`; NULL if there is no such path. */
static const char *find_start(const char *text, const char *from, const char *separator)
{
    const char *start = separator;
    gboolean has_drive = start - from >= 2 && start[-1] == ':' && g_ascii_isalpha(start[-2]) &&
                         (start - 2 == text || !g_ascii_isalnum(start[-3]));
    if (has_drive || (start - from >= 2 && line_after(start - 2, "..")))
        start -= 2;
    gboolean at_word =
        start == text || !g_ascii_isgraph(start[-1]) || strchr("'\"`=([<?:", start[-1]);
    return at_word && separator[1] != '/' && (start < separator || *separator == '/') ? start
                                                                                      : NULL;
}

char *path_shorten_all(const char *text)
{
    GString *shortened = g_string_sized_new(strlen(text));
    const char *copied = text;
    for (const char *at = text; (at = strpbrk(at, "/\\"));) {
        const char *start = find_start(text, copied, at++);
        if (!start)
            continue;
        while (g_ascii_isgraph(*at) && (g_ascii_isalnum(*at) || !strchr("'\"`:,;()<>[]|?", *at)))
            at++;
        g_autofree char *path = g_strndup(start, at - start);
        g_autofree char *relative = path_in_repository(path);
        gboolean keep = !is_long(path) || !*path_name(path);
        g_string_append_len(shortened, copied, start - copied);
        g_string_append(shortened, relative ? relative : keep ? path : path_name(path));
        copied = at;
    }
    g_string_append(shortened, copied);
    return g_string_free(shortened, FALSE);
}

gboolean path_is_utility(const char *path)
{
    return !strchr(path, '/') ||
           line_starts_with_any(path, WORDS("llvm/include/llvm/ADT/", "llvm/include/llvm/Support/",
                                            "libcxx/include/", "third-party/")) ||
           is_one_of(line_after(path, "llvm/lib/Support/"), containers) ||
           strcmp(path, "llvm/lib/IR/User.cpp") == 0;
}

gboolean path_is_header(const char *path)
{
    const char *extension = strrchr(path_name(path), '.');
    return !extension || is_one_of(extension, WORDS(".h", ".hpp", ".inc", ".def", ".tcc"));
}
