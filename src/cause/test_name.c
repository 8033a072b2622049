#include "cause/test_name.h"

#include "base/pattern.h"
#include "base/text.h"
#include "cause/path.h"

#include <string.h>

#define SEPARATOR " :: "

const LlvmSuite *test_name_suite(const char *lit_test)
{
    const char *end = strstr(lit_test, SEPARATOR);
    g_autofree char *name = end ? g_strndup(lit_test, end - lit_test) : NULL;
    return llvm_suite_named(name);
}

/* Offload's names have three parts: "libomptarget :: TRIPLE :: PATH". */
static const char *path_of(const char *test)
{
    const char *last = g_strrstr(test, SEPARATOR);
    return last ? last + strlen(SEPARATOR) : test;
}

/* Returns REST for "LLVM-Unit :: ADT/./ADTTests/REST", and NULL for other tests. */
static const char *after_program(const char *test)
{
    const char *path = path_of(test), *dot = strstr(path, "/./");
    const char *program = dot ? dot + strlen("/./") : line_after(path, "./");
    const char *slash = program ? strchr(program, '/') : NULL;
    return slash ? slash + 1 : NULL;
}

gboolean test_name_is_shard(const char *test)
{
    const char *rest = after_program(test);
    return rest && !rest[strspn(rest, G_CSET_DIGITS "/")];
}

char *test_name_unit_case(const char *lit_test)
{
    /* Newer lit writes Suite/Case, and a parameter's number may follow. */
    static Pattern suite = PATTERN("^(?!.*\\.)(.*)/(?!\\d)");
    const char *rest = after_program(lit_test);
    return rest && !test_name_is_shard(lit_test) ? pattern_replace(&suite, rest, "\\1.") : NULL;
}

char *test_name_identity(const char *test)
{
    const char *path = path_of(test);
    if (path == test)
        return g_strdup(test);
    g_autofree char *family = g_strndup(test, strcspn(test, "-:"));
    const LlvmSuite *suite = test_name_suite(test);
    gsize length = test_name_is_shard(test) ? (gsize)(after_program(test) - path) : strlen(path);
    GString *identity = g_string_new(suite ? suite->source : g_strchomp(family));
    g_string_append_c(identity, '/');
    g_string_append_len(identity, path, (gssize)length);
    g_string_replace(identity, ".exe/", "/", 1);
    return g_string_free(identity, FALSE);
}

char *test_name_to_file(const char *lit_test)
{
    if (after_program(lit_test))
        return NULL;
    const LlvmSuite *suite = test_name_suite(lit_test);
    const char *path = path_of(lit_test);
    return suite ? g_strjoin("/", suite->source, path, NULL) : g_strdup(path);
}

char *test_name_from_file(const char *file)
{
    const LlvmSuite *suite = llvm_suite_of_file(file);
    if (!suite || !suite->build)
        return NULL;
    return g_strconcat(suite->name, SEPARATOR, file + strlen(suite->source) + 1, NULL);
}

char *test_name_from_commands(const LogBlock *block)
{
    char *name = NULL;
    for (int i = 0; !name && i < block_length(block); i++) {
        if (block_line(block, i)->role != LINE_COMMAND)
            continue;
        g_auto(GStrv) words = g_strsplit_set(block_text(block, i), " '\"", -1);
        for (char **word = words; !name && *word; word++) {
            g_autofree char *file = llvm_relative_path(*word);
            name = file && strchr(path_name(file), '.') && !strstr(file, "/Output/")
                       ? test_name_from_file(file)
                       : NULL;
        }
    }
    return name;
}

static char *command_with(const char *command, const char *argument)
{
    /* The log is untrusted, so a word must not act as an option or lead out of the build folder. */
    if (!g_ascii_isalnum(*argument) || strstr(argument, "..") || strchr(argument, ':'))
        return NULL;
    g_autofree char *quoted = text_shell_word(argument);
    return g_strconcat(command, quoted, NULL);
}

static char *reproduce_unit_test(const LogBlock *block)
{
    g_autofree char *program = llvm_unit_test_program(block->program);
    g_autofree char *command = program ? g_strconcat(program, " --gtest_filter=", NULL) : NULL;
    return command ? command_with(command, block->unit_test) : NULL;
}

/* The folder of a run-time library's suite depends on the builder. lit keeps the temporary files of
 * the test DIR/NAME in SUITE/DIR/Output/NAME.*, so a command that uses one shows the folder. */
static char *find_suite_folder(const LogBlock *block)
{
    const char *path = path_of(block->lit_test), *name = path_name(path);
    g_autofree char *output = g_strdup_printf("/%.*sOutput/%s.", (int)(name - path), path, name);
    for (int i = 0; i < block_length(block); i++) {
        g_autofree char *text = g_strdelimit(g_strdup(block_text(block, i)), "\\", '/');
        char *end = strstr(text, output);
        if (end) {
            *end = '\0';
            return llvm_runtime_suite_folder(text);
        }
    }
    return NULL;
}

char *test_name_reproduce(const LogBlock *block)
{
    static Pattern library = PATTERN("CMakeFiles/([^/]{1,200})\\.dir/");
    if (block->unit_test && block->program)
        return reproduce_unit_test(block);
    if (block->lit_test) {
        const LlvmSuite *suite = test_name_suite(block->lit_test);
        g_autofree char *folder =
            suite && suite->build ? g_strdup(suite->build) : find_suite_folder(block);
        if (!folder)
            return NULL;
        g_autofree char *path = g_strjoin("/", folder, path_of(block->lit_test), NULL);
        return command_with("bin/llvm-lit -v ", path);
    }
    if (!block->target || block->under_make)
        return NULL;
    g_autofree char *name = pattern_capture(&library, block->target, 1);
    return command_with("ninja ", name ? name : block->target);
}
