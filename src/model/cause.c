#include "model/cause.h"

#include "base/limits.h"
#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

#define ID_DIGITS 12

/* Where no function is named, lines this close are taken to be in one. */
#define FUNCTION_LINES 30

const char *const cause_kind_names[] = {
    "compile",   "link",    "configure", "docs",    "test", "crash",
    "sanitizer", "timeout", "infra",     "unknown", NULL,
};

Cause *cause_new(CauseKind kind)
{
    Cause *cause = g_new0(Cause, 1);
    cause->kind = kind;
    cause->excerpt = list_new(g_free);
    return cause;
}

void cause_free(Cause *cause)
{
    g_free(cause->summary);
    g_free(cause->test);
    g_free(cause->file);
    g_free(cause->outside_path);
    g_free(cause->source);
    g_free(cause->test_file);
    g_ptr_array_unref(cause->excerpt);
    g_free(cause->reproduce);
    g_free(cause->step);
    g_free(cause->branch);
    g_free(cause->signature);
    g_free(cause->id);
    g_free(cause);
}

static void set_id(Cause *cause, const char *scoped)
{
    g_autofree char *hash = text_hash(scoped, ID_DIGITS);
    /* The letter keeps an id from reading as a PR, or as a number in a spreadsheet. */
    text_replace(&cause->id, g_strconcat("f", hash, NULL));
}

static void assign_id(Cause *cause, const char *builder, gint64 build_number)
{
    g_autofree char *scoped = g_strdup_printf("%s\n%s\n%" G_GINT64_FORMAT, cause->signature,
                                              cause->scope == SCOPE_ANYWHERE ? "" : builder,
                                              cause->scope == SCOPE_BUILD ? build_number : 0);
    set_id(cause, scoped);
}

void cause_assign_ids(GPtrArray *causes, const char *builder, gint64 build_number)
{
    EACH (Cause, cause, causes)
        assign_id(cause, builder, build_number);
}

void cause_set_branch(const GPtrArray *causes, const char *branch)
{
    EACH (Cause, cause, causes) {
        if (!branch || cause->branch)
            continue;
        cause->branch = g_strdup(branch);
        g_autofree char *scoped = g_strconcat(cause->id, "\n", branch, NULL);
        set_id(cause, scoped);
        g_autofree char *summary = g_strdup_printf("[%s] %s", branch, cause->summary);
        text_replace(&cause->summary, text_truncate(summary, LIMIT_SUMMARY_CHARS));
    }
}

gboolean cause_is_build_error(const Cause *cause)
{
    return cause->kind == KIND_COMPILE || cause->kind == KIND_LINK ||
           cause->kind == KIND_CONFIGURE || cause->kind == KIND_DOCS;
}

const char *cause_generated_file(const Cause *cause)
{
    const char *at = cause->kind == KIND_INFRA ? strstr(cause->summary, CAUSE_NOT_GENERATED) : NULL;
    return at ? at + strlen(CAUSE_NOT_GENERATED) : NULL;
}

gboolean cause_is_crash_of_test(const Cause *cause)
{
    return cause->test && (cause->kind == KIND_CRASH || cause->kind == KIND_SANITIZER);
}

/* Returns the qualified name of the function in which it crashed, or NULL. */
static char *function_of(const Cause *cause)
{
    static Pattern in_summary = PATTERN(" in (?:\\w++::)*?(\\w++::~?\\w++)(?!::)");
    static Pattern in_log = PATTERN("\\b(\\w++::~?\\w++)\\(");
    char *name = pattern_capture(&in_summary, cause->summary, 1);
    EACH (const char, line, cause->excerpt)
        name = name ? name : pattern_capture(&in_log, line, 1);
    return name;
}

gboolean cause_crashes_alike(const Cause *a, const Cause *b)
{
    if (!cause_is_crash_of_test(a) || !cause_is_crash_of_test(b) || g_str_equal(a->id, b->id) ||
        !g_str_equal(a->test, b->test))
        return FALSE;
    g_autofree char *ours = function_of(a), *theirs = function_of(b);
    if (ours && theirs)
        return g_str_equal(ours, theirs);
    return a->line && b->line && g_strcmp0(a->file, b->file) == 0 &&
           ABS(a->line - b->line) <= FUNCTION_LINES;
}

gboolean cause_is_vague(const Cause *cause)
{
    return cause->generic && !cause->test;
}

gboolean cause_can_be_flake(const Cause *cause)
{
    return !cause->generic && cause->kind != KIND_INFRA;
}

gboolean cause_list_shows_why(const GPtrArray *causes)
{
    return ((const Cause *)causes->pdata[0])->kind != KIND_UNKNOWN;
}

/* Windows builders change the letter case of paths. */
static gboolean ends_with_path(const char *whole, const char *end)
{
    gsize whole_length = strlen(whole), length = strlen(end);
    return whole_length >= length && g_ascii_strcasecmp(whole + whole_length - length, end) == 0 &&
           (whole_length == length || whole[whole_length - length - 1] == '/');
}

static gboolean is_failing_file(const Cause *cause, const char *file)
{
    /* An outside path may still be in a checkout that was not recognised. It then ends in a whole
     * path of the repository. */
    if (cause->outside_path)
        return strchr(file, '/') && ends_with_path(cause->outside_path, file);
    return cause->file && ends_with_path(file, cause->file);
}

const char *cause_file_among(const Cause *cause, const GPtrArray *files)
{
    const char *test = NULL;
    EACH (const char, file, files) {
        if (is_failing_file(cause, file))
            return file;
        if (!test && cause->test_file && ends_with_path(file, cause->test_file))
            test = file;
    }
    return test;
}
