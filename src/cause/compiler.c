/* gcc, clang, MSVC, flang, gfortran, TableGen, MLIR, assemblers, and all that imitate them. */
#include "base/limits.h"
#include "cause/path.h"
#include "cause/rule.h"

#include <string.h>

#define MAX_BACKTRACE_LINES 60

static Pattern any_place = PATTERN(RULE_PLACE);

static gboolean is_in_repository(const char *text)
{
    g_autofree char *path = pattern_capture(&any_place, text, 1);
    g_autofree char *relative = path ? path_in_repository(path) : NULL;
    return relative != NULL;
}

/* The innermost step of a template backtrace that is in the repository; -1 if there is none. gcc
 * prints the backtrace above the error, clang and MSVC below; all begin at the inside. */
static int find_instantiation(const Block *block, int error)
{
    const char *const *steps = WORDS("required from ", "required by ", "requested here",
                                     "required here", "see reference to ", "inlined from ");
    int above = error;
    while (above > error - MAX_BACKTRACE_LINES && line_has_any(block_text(block, above - 1), steps))
        above--;
    for (int i = above; i < error + MAX_BACKTRACE_LINES; i++) {
        const char *text = block_text(block, i);
        if (i > error && strstr(text, ": error"))
            break;
        if (line_has_any(text, steps) && is_in_repository(text))
            return i;
    }
    return -1;
}

/* gcc places an error in a macro's definition, clang and MSVC where the macro is used. */
static int find_expansion(const Block *block, int error)
{
    int found = -1;
    for (int i = error + 1; i < error + MAX_BACKTRACE_LINES; i++) {
        if (strstr(block_text(block, i), ": note: in expansion of macro"))
            found = i;
        else if (block_line(block, i)->role != LINE_QUOTED)
            break;
    }
    return found;
}

static void quote_source(Clue *clue, const Block *block, int index)
{
    if (block_line(block, index + 1)->role == LINE_QUOTED)
        clue_quote(clue, block, index + 1);
}

static void drop_requirement(Clue *clue)
{
    const char *summary = clue->cause->summary;
    const char *message =
        strlen(summary) > LIMIT_SUMMARY_CHARS && strstr(summary, " failed due to requirement '")
            ? strstr(summary, "': ")
            : NULL;
    if (message)
        clue_say(clue, "static assertion failed%s", message + 1);
}

static gboolean refine_diagnostic(Clue *clue, const Hit *hit)
{
    const Block *block = hit->block;
    Cause *cause = clue->cause;
    drop_requirement(clue);
    quote_source(clue, block, hit->index);
    clue_quote(clue, block, hit->index);

    /* Each builder has another C++ library, so an error in there is placed where it was used. */
    gboolean is_foreign = cause->file && !strchr(cause->file, '/');
    int user = is_foreign || (cause->file && line_after(cause->file, "libcxx/include/"))
                   ? find_instantiation(block, hit->index)
                   : -1;
    if (user < 0)
        user = find_expansion(block, hit->index);
    int note = user >= 0 ? user : block_find(block, hit->index + 1, 4, WORDS(": note: "));
    if (user >= 0)
        rule_read_place(clue, &any_place, block_text(block, user));
    clue_quote(clue, block, note);

    /* One broken header fails many tests. */
    clue->anywhere = cause->file && (!block_is_test(block) || path_is_header(cause->file));
    if (!block->target && cause->file && block_usual_kind(block) == KIND_TEST &&
        strstr(cause->file, "/test/"))
        cause->kind = KIND_TEST;
    else if (block_usual_kind(block) == KIND_DOCS)
        cause->kind = KIND_DOCS;
    return TRUE;
}

/* MSVC's C2220 only says that a warning counts as an error. */
static gboolean refine_fatal_warning(Clue *clue, const Hit *hit)
{
    int index = block_find(hit->block, hit->index + 1, 8, WORDS(": warning C"));
    if (index < 0)
        index = block_find(hit->block, hit->index - 1, -8, WORDS(": warning C"));
    if (index < 0)
        return FALSE;
    const char *text = block_text(hit->block, index);
    clue_say(clue, "%s", strstr(text, "warning C"));
    rule_read_place(clue, &any_place, text);
    return refine_diagnostic(clue, &(Hit){hit->block, index, text, hit->match});
}

/* gfortran gives the place first, then the source, and the message last. */
static gboolean refine_gfortran(Clue *clue, const Hit *hit)
{
    static Pattern place = PATTERN("^(?<file>.{1,500}?):(?<line>\\d++):[\\d-]++:$");
    int index = hit->index - 1;
    while (index > hit->index - 6 && block_line(hit->block, index)->role == LINE_QUOTED)
        index--;
    if (!rule_read_place(clue, &place, block_text(hit->block, index)))
        return FALSE;
    quote_source(clue, hit->block, index);
    clue->anywhere = !block_is_test(hit->block);
    return TRUE;
}

/* rustc gives the place below the message. */
static gboolean refine_rustc(Clue *clue, const Hit *hit)
{
    static Pattern place = PATTERN("^\\s*+--> (?<file>[^:]++):(?<line>\\d++)");
    if (!rule_read_place(clue, &place, block_text(hit->block, hit->index + 1)))
        return FALSE;
    clue_quote(clue, hit->block, hit->index + 3);
    clue_quote(clue, hit->block, hit->index);
    clue->anywhere = !block_is_test(hit->block);
    return TRUE;
}

/* A bad option fails every file, and each builder reaches another one first. */
static gboolean refine_option(Clue *clue, const Hit *hit)
{
    clue->key = rule_group(hit->match, "option");
    clue->anywhere = TRUE;
    return TRUE;
}

Rule compiler_rules[] = {
    {"unknown argument|unrecognized command|unknown warning option|unsupported option",
     PATTERN(
         "error: (?<summary>(?:unknown argument|unrecognized command.line option"
         "|unknown warning option|unsupported option)[^-]{1,8}(?<option>-[A-Za-z0-9_=+-]++).*)"),
     KIND_COMPILE, RANK_ERROR, refine_option},
    {"error C2220", PATTERN(RULE_PLACE "error C2220"), KIND_COMPILE, RANK_ERROR,
     refine_fatal_warning},
    {"rror: |rror C|rror A|rror #|rror TS|rror RC|rror MSB|: ERROR: ",
     PATTERN(RULE_PLACE
             "(?:[Ff]atal |catastrophic )?(?:[Ee]rror|ERROR)(?::| #\\d++:|(?= [A-Z]++\\d++ ?:)) "
             "(?<summary>.+)"),
     KIND_COMPILE, RANK_ERROR, refine_diagnostic},
    {"error: loc(",
     PATTERN("^error: loc\\(\"(?<file>[^\"]++)\":(?<line>\\d++):\\d++\\): (?<summary>.+)"),
     KIND_COMPILE, RANK_ERROR, refine_diagnostic},
    {"error: ",
     PATTERN("^error: (?<file>(?:[A-Za-z]:)?[^\\s:]++):(?<line>\\d++):\\d++: (?<summary>.+)"),
     KIND_COMPILE, RANK_ERROR, refine_diagnostic},
    {"Error: ", PATTERN("^(?:Fatal )?Error: (?<summary>.+)"), KIND_COMPILE, RANK_ERROR,
     refine_gfortran},
    {"error: |error[E", PATTERN("^error(?:\\[E\\d++\\])?: (?<summary>.+)"), KIND_COMPILE,
     RANK_ERROR, refine_rustc},
    {".go:", PATTERN("^(?<file>\\S{1,500}\\.go):(?<line>\\d++):\\d++: (?<summary>.+)"),
     KIND_COMPILE, RANK_ERROR, refine_diagnostic},
    {"ptxas|nvlink|nvcc ",
     PATTERN("^(?:ptxas|nvlink|nvcc)\\b.{0,500}?(?:error|fatal) ++: (?<summary>.+)"), USUAL_KIND,
     RANK_ERROR, NULL},
    {"Command line error ", PATTERN("Command line error (?<summary>.+)"), KIND_COMPILE, RANK_ERROR,
     NULL},
    {0},
};
