#include "judge/reach.h"

#include "base/list.h"
#include "base/pattern.h"
#include "model/llvm_tree.h"

#include <string.h>

static gboolean log_has(const Cause *cause, const char *text)
{
    EACH (const char, line, cause->excerpt)
        if (strstr(line, text))
            return TRUE;
    return strstr(cause->summary, text) != NULL;
}

static gboolean log_names(const Cause *cause, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return log_has(cause, name);
}

/* Whether CMake misses a tool or package of the worker. Some checks run the compiler, which an
 * earlier stage may have built. */
static gboolean is_about_workers_tools(const Cause *cause)
{
    static Pattern tools = PATTERN(
        "(?i)or (?:higher|newer|later) is required|\\bversion\\b.{0,80}\\b(?:required|at least|too old)"
        "|\\brequire[sd]\\b.{0,80}(?:\\bversion\\b|\\d\\.\\d)|unsuitable version|\\btoo old\\b"
        "|could not find (?!.{0,20}(?:file|source|target)\\b(?! provided))|\\bpackages?\\b.{0,80}not found"
        "|unable to find (?:a build program|python)|No module named|not found in the PATH");
    static Pattern compiles = PATTERN(
        "(?i)^(?!.*\\bhost\\b).*(?:\\b(?:[cf]lang|compiler)\\b|find (?:Threads|OpenMP|Backtrace))");
    return cause->kind == KIND_CONFIGURE && pattern_test(&tools, cause->summary) &&
           !pattern_test(&compiles, cause->summary);
}

static gboolean is_compiling(const Cause *cause)
{
    return cause->kind == KIND_COMPILE || cause_generated_file(cause);
}

/* The test that failed, or the source file that was being compiled. NULL if unknown. */
static const char *what_failed(const Cause *cause)
{
    const LlvmSuite *suite = llvm_suite_of_test(cause->test);
    if (cause->test_file && llvm_project_of(cause->test_file) && llvm_below_tests(cause->test_file))
        return cause->test_file;
    if (cause->test)
        return suite ? suite->source : NULL;
    if (cause->source || !is_compiling(cause))
        return cause->source;
    return cause->file && llvm_is_compiled(cause->file) ? cause->file : NULL;
}

static gboolean project_reaches(const char *project, const Cause *cause)
{
    const char *failed = what_failed(cause);
    if (!failed || (cause->file && g_strcmp0(llvm_project_of(cause->file), project) == 0) ||
        llvm_is_used_by(project, failed, is_compiling(cause)))
        return TRUE;
    /* The error may show a use that the table does not know. */
    g_autofree char *folder = g_strconcat(project, "/", NULL);
    g_autofree char *scope = g_strconcat(project, "::", NULL);
    return log_has(cause, folder) || log_has(cause, scope);
}

gboolean reach_is_possible(const char *path, const Cause *cause)
{
    if (llvm_is_docs(path))
        return cause->kind == KIND_DOCS || cause->kind == KIND_UNKNOWN;
    if (llvm_is_other_build_system(path) ||
        ((is_compiling(cause) || cause->kind == KIND_LINK) && llvm_is_lit_input(path)))
        return FALSE;
    const char *project = llvm_project_of(path);
    if (!project || llvm_configures_project(path))
        return TRUE;
    if (is_about_workers_tools(cause))
        return !(llvm_is_code(path) || llvm_is_lit_input(path)) || log_names(cause, path);
    return project_reaches(project, cause);
}

static gboolean describes_generation(const char *path)
{
    return llvm_is_cmake_file(path) || g_str_has_suffix(path, ".td");
}

gboolean reach_may_generate(const char *path, const Cause *cause)
{
    return (describes_generation(path) || strstr(path, "/TableGen/") || strstr(path, "-tblgen/")) &&
           reach_is_possible(path, cause);
}

static gboolean is_beside(const char *path, const char *other)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *other_folder = g_path_get_dirname(other ? other : "");
    return strchr(folder, '/') && strcmp(folder, other_folder) == 0;
}

const char *reach_generator_among(const GPtrArray *files, const Cause *cause)
{
    const char *generated = cause_generated_file(cause);
    if (!generated)
        return NULL;
    g_autofree char *generated_name = g_path_get_basename(generated);
    EACH (const char, path, files) {
        const char *include = strstr(path, "/include/");
        g_autofree char *name = g_path_get_basename(path);
        /* A file that is checked in may be named like a generated one, and have been removed. */
        if (strcmp(name, generated_name) == 0 || g_strcmp0(path, cause->source) == 0 ||
            (llvm_is_code(path) && log_has(cause, path)))
            return path;
        if (describes_generation(path) &&
            (is_beside(path, cause->file) || is_beside(path, cause->source) ||
             (include && is_beside(include + strlen("/include/"), generated))))
            return path;
    }
    return NULL;
}
