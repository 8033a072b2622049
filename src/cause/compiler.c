/* gcc, clang, MSVC, flang, gfortran, TableGen, MLIR, assemblers, and all that imitate them. */
#include "base/limits.h"
#include "cause/path.h"
#include "cause/rule.h"
#include "cause/topic.h"

#include <string.h>

#define MAX_BACKTRACE_LINES 60

static Pattern any_place = PATTERN(RULE_PLACE);
static Pattern inlined_place =
    PATTERN("^ ++inlined from .+ at (?<file>(?:[A-Za-z]:)?[^\\s:]++):(?<line>\\d++):\\d++[,:]$");

static Pattern *place_pattern(const char *text)
{
    return line_after(line_unindented(text), "inlined from ") ? &inlined_place : &any_place;
}

static gboolean is_library(const char *file)
{
    return file && path_is_utility(file) && (path_is_header(file) || !strchr(file, '/'));
}

static gboolean is_user(const char *text)
{
    g_autofree char *path = pattern_capture(place_pattern(text), text, 1);
    g_autofree char *relative = path ? path_in_repository(path) : NULL;
    return relative && !is_library(relative);
}

/* The innermost step of a template backtrace that is in the repository and in no utility header;
 * -1 if there is none. gcc prints the backtrace above the error, clang and MSVC below; all begin at
 * the inside. */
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
        if (line_has_any(text, steps) && is_user(text))
            return i;
    }
    return -1;
}

/* gcc places an error in a macro's definition, clang and MSVC where the macro is used. */
static int find_expansion(const Cause *cause, const Block *block, int error)
{
    int found = -1;
    for (int i = error + 1; i < error + MAX_BACKTRACE_LINES; i++) {
        if (strstr(block_text(block, i), ": note: in expansion of macro"))
            found = i;
        else if (block_line(block, i)->role != LINE_QUOTED)
            break;
    }
    /* An error below the macro's name is in one of its arguments, where all compilers put it. */
    g_autoptr(GMatchInfo) use = pattern_match(&any_place, block_text(block, found));
    g_autofree char *path = use ? pattern_group(use, 1) : NULL;
    if (path && cause->file && strcmp(path_name(path), path_name(cause->file)) == 0 &&
        pattern_number(use, 2) < cause->line)
        return -1;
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

/* clang quotes all the lines that it underlines, and may blame the last. */
static void blame_first_quoted(Cause *cause, const Hit *hit)
{
    const Line *source = block_line(hit->block, hit->index + 1);
    gint64 first = source->role == LINE_QUOTED ? g_ascii_strtoll(source->text, NULL, 10) : 0;
    if (first > 0 && first < cause->line)
        cause->line = (int)first;
}

/* clang blames an argument or the closing bracket, gcc and MSVC the function's name. clang's
 * quotation of the source starts there, and only its note names the function. */
static void blame_callee(Clue *clue, const Hit *hit)
{
    static Pattern declaration = PATTERN(": note: ('[^']++') declared here$");
    blame_first_quoted(clue->cause, hit);
    int note =
        block_find(hit->block, hit->index + 1, MAX_BACKTRACE_LINES, WORDS(": note: ", ": error: "));
    g_autofree char *callee = pattern_capture(&declaration, block_text(hit->block, note), 1);
    if (callee)
        clue_say(clue, "%s: %s", callee, clue->cause->summary);
}

/* gcc blames the statement that falls through, and clang the label, which is in gcc's note. */
static void blame_label(Clue *clue, const Hit *hit)
{
    int note = block_find(hit->block, hit->index + 1, MAX_BACKTRACE_LINES,
                          WORDS(": note: here", ": error: "));
    if (strstr(block_text(hit->block, note), ": note: here"))
        rule_read_place(clue, &any_place, block_text(hit->block, note));
}

/* The assembly that a compiler hands to the assembler has a random name. */
static void drop_temporary_place(Cause *cause, const char *text)
{
    if (cause->file && !strchr(cause->file, '/') && g_str_has_suffix(cause->file, ".s") &&
        line_has_any(text, WORDS("/tmp/", "/var/folders/", "\\Temp\\"))) {
        g_clear_pointer(&cause->file, g_free);
        cause->line = 0;
    }
}

/* Many tools imitate a compiler's errors; for them, the target or step knows the kind. */
static CauseKind choose_kind(const Cause *cause, const Block *block)
{
    static Pattern compiled = PATTERN(
        "(?i)^[^.]*+$|\\.(?:[chm]|cc|[ch]pp|cppm|cxx|mm|tcc|inc|def|td|s|asm|f|f\\d\\d|cu|cl|hip|hlsl"
        "|ll|mlir|rs|go|java|swift|ts|cs|[ily]|proto)$");
    CauseKind usual = block_usual_kind(block);
    if (usual == KIND_DOCS)
        return usual;
    if (usual == KIND_COMPILE || usual == KIND_INFRA || !cause->file)
        return cause->kind;
    if (usual == KIND_TEST && ((!block->target && strstr(cause->file, "/test/")) ||
                               strstr(cause->summary, "clang-format-violations")))
        return usual;
    return pattern_test(&compiled, path_name(cause->file)) ? cause->kind : usual;
}

static gboolean refine_diagnostic(Clue *clue, const Hit *hit)
{
    const Block *block = hit->block;
    Cause *cause = clue->cause;
    drop_temporary_place(cause, hit->text);
    drop_requirement(clue);
    /* Some compilers give only a code here, and the message below. */
    if (*cause->summary == '[' && !strchr(cause->summary, ' '))
        clue_say(clue, "%s %s", cause->summary, line_unindented(block_text(block, hit->index + 1)));
    quote_source(clue, block, hit->index);
    clue_quote(clue, block, hit->index);

    if (line_starts_with_any(cause->summary, WORDS("too few arguments to function call",
                                                   "too many arguments to function call")))
        blame_callee(clue, hit);
    else if (line_after(cause->summary, "format specifies type"))
        blame_first_quoted(cause, hit);
    else if (line_after(cause->summary, "this statement may fall through"))
        blame_label(clue, hit);

    /* Each builder has another C++ library, and unrelated mistakes fail on one line of a
     * container or a cast, so an error in there is placed where it was used. */
    int user = is_library(cause->file) ? find_instantiation(block, hit->index) : -1;
    if (user < 0)
        user = find_expansion(cause, block, hit->index);
    int note = user >= 0 ? user : block_find(block, hit->index + 1, 4, WORDS(": note: "));
    if (user >= 0)
        rule_read_place(clue, place_pattern(block_text(block, user)), block_text(block, user));
    else
        clue->key = topic_key(cause, block, hit->index);
    clue_quote(clue, block, note);

    /* One broken header fails many tests. */
    clue->anywhere = cause->file && (!block_is_test(block) || path_is_header(cause->file));
    cause->kind = choose_kind(cause, block);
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

/* OCaml gives the place first, in Python's words. */
static gboolean refine_ocaml(Clue *clue, const Hit *hit)
{
    static Pattern place = PATTERN("^File \"(?<file>[^\"]++)\", lines? (?<line>\\d++)");
    int index = block_find(hit->block, hit->index - 1, -10, WORDS("File \""));
    if (!rule_read_place(clue, &place, block_text(hit->block, index)))
        return FALSE;
    for (int i = hit->index + 1; i < hit->index + 4 && *block_text(hit->block, i) == ' '; i++)
        clue_say(clue, "%s %s", clue->cause->summary, line_unindented(block_text(hit->block, i)));
    clue_quote_paragraph(clue, hit->block, index, CLUE_EXCERPT_LINES);
    clue->anywhere = !block_is_test(hit->block);
    return TRUE;
}

/* MLIR counts lines from the start of the piece that --split-input-file cut out. */
static gboolean refine_split_input(Clue *clue, const Hit *hit)
{
    g_autofree char *offset = rule_group(hit->match, "offset");
    gint64 line = clue->cause->line + g_ascii_strtoll(offset, NULL, 10) - 1;
    if (clue->cause->line > 0 && line <= G_MAXINT)
        clue->cause->line = (int)line;
    return refine_diagnostic(clue, hit);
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
    {"within split at ",
     PATTERN(
         "^within split at (?<file>.{1,500}?):(?<line>\\d++) offset :(?<offset>\\d{1,9}):\\d++: "
         "error: (?<summary>.+)"),
     KIND_COMPILE, RANK_ERROR, refine_split_input},
    {"rror: |rror C|rror A|rror #|rror TS|rror RC|rror MSB|: ERROR: ",
     PATTERN(RULE_PLACE
             "(?:[Ff]atal |catastrophic )?(?:[Ee]rror|ERROR)(?::| #\\d++:|(?= [A-Z]++\\d++ ?:)) "
             "(?<summary>.+)"),
     KIND_COMPILE, RANK_ERROR, refine_diagnostic},
    {"fatal error C",
     PATTERN(
         "^(?<file>(?:[A-Za-z]:)?[^:]{1,500}\\.c(?:pp|c)?) ?: fatal error (?<summary>C\\d++: .+)"),
     KIND_COMPILE, RANK_ERROR, refine_diagnostic},
    {" - error TS", PATTERN("^(?<file>[^\\s:]++):(?<line>\\d++):\\d++ - error (?<summary>TS.+)"),
     KIND_COMPILE, RANK_ERROR, refine_diagnostic},
    {"error: loc(",
     PATTERN("^error: loc\\(\"(?<file>[^\"]++)\":(?<line>\\d++):\\d++\\): (?<summary>.+)"),
     KIND_COMPILE, RANK_ERROR, refine_diagnostic},
    {"error: ",
     PATTERN("^error: (?<file>(?:[A-Za-z]:)?[^\\s:]++):(?<line>\\d++):\\d++: (?<summary>.+)"),
     KIND_COMPILE, RANK_ERROR, refine_diagnostic},
    {"Error: ", PATTERN("^(?:Fatal )?Error: (?<summary>.+)"), KIND_COMPILE, RANK_ERROR,
     refine_gfortran},
    {"Error: |Error (", PATTERN("^Error(?: \\([^)]++\\))?: (?<summary>.+)"), KIND_COMPILE,
     RANK_ERROR, refine_ocaml},
    {"error: |error[E", PATTERN("^error(?:\\[E\\d++\\])?: (?<summary>.+)"), KIND_COMPILE,
     RANK_ERROR, refine_rustc},
    {".go:", PATTERN("^(?<file>\\S{1,500}\\.go):(?<line>\\d++):\\d++: (?<summary>.+)"),
     KIND_COMPILE, RANK_ERROR, refine_diagnostic},
    {"nvlink ", PATTERN("^nvlink (?:error|fatal) ++: (?<summary>.+)"), KIND_LINK, RANK_ERROR, NULL},
    {"ptxas|nvcc ", PATTERN("^(?:ptxas|nvcc)\\b.{0,500}?(?:error|fatal) ++: (?<summary>.+)"),
     USUAL_KIND, RANK_ERROR, NULL},
    {"Command line error ", PATTERN("Command line error (?<summary>.+)"), KIND_COMPILE, RANK_ERROR,
     NULL},
    {0},
};
