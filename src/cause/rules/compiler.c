/* gcc, clang, MSVC, flang, gfortran, TableGen, MLIR, assemblers, and all that imitate them. */
#include "base/limits.h"
#include "cause/rules/rules.h"
#include "cause/symbol.h"

#define MAX_BACKTRACE_LINES 60
#define MAX_NOTE_LINES 16

/* A curly quote is three bytes, or a question mark after pipermail. */
#define QUOTE "(?:['?]|\\xE2\\x80.)"

static Pattern any_location = PATTERN(RULE_LOCATION);
static Pattern inlined_location =
    PATTERN("^ ++inlined from .+ at (?<file>(?:[A-Za-z]:)?[^\\s:]++):(?<line>\\d++):\\d++[,:]$");

static Pattern *location_pattern(const char *text)
{
    return line_after(line_unindented(text), "inlined from ") ? &inlined_location : &any_location;
}

static gboolean is_library(const char *file)
{
    return file && path_is_utility(file) && (path_is_header(file) || !strchr(file, '/'));
}

static gboolean is_use_site(const char *text)
{
    g_autofree char *path = pattern_capture(location_pattern(text), text, 1);
    g_autofree char *relative = path ? llvm_relative_path(path) : NULL;
    return relative && !is_library(relative);
}

/* Returns the innermost line of a template backtrace that is in the repository and outside utility
 * headers, or -1. gcc prints the backtrace above the error, and clang and MSVC below it. */
static int find_instantiation(const LogBlock *block, int error)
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
        if (line_has_any(text, steps) && is_use_site(text))
            return i;
    }
    return -1;
}

/* gcc reports an error in a macro's definition, and clang and MSVC where the macro is used. */
static int find_expansion(const Cause *cause, const LogBlock *block, int error)
{
    int found = -1;
    for (int i = error + 1; i < error + MAX_BACKTRACE_LINES; i++) {
        if (strstr(block_text(block, i), ": note: in expansion of macro"))
            found = i;
        else if (block_line(block, i)->role != LINE_QUOTED)
            break;
    }
    /* An error below the macro's name is in one of its arguments, where all compilers put it. */
    g_autoptr(Match) use = pattern_match(&any_location, block_text(block, found));
    g_autofree char *path = use ? pattern_group(use, 1) : NULL;
    if (path && cause->file && strcmp(path_name(path), path_name(cause->file)) == 0 &&
        pattern_number(use, 2) < cause->line)
        return -1;
    return found;
}

static void quote_source(Candidate *candidate, const LogBlock *block, int index)
{
    if (block_line(block, index + 1)->role == LINE_QUOTED)
        candidate_quote(candidate, index + 1);
}

static void drop_requirement(Candidate *candidate)
{
    const char *summary = candidate->cause->summary;
    const char *message =
        strlen(summary) > LIMIT_SUMMARY_CHARS && strstr(summary, " failed due to requirement '")
            ? strstr(summary, "': ")
            : NULL;
    if (message)
        candidate_set_summary(candidate, "static assertion failed%s", message + 1);
}

/* clang quotes all the lines that it underlines, and may report the last of them. */
static void locate_at_first_quoted(Cause *cause, const RuleHit *hit)
{
    const LogLine *source = block_line(hit->block, hit->index + 1);
    gint64 first = source->role == LINE_QUOTED ? g_ascii_strtoll(source->text, NULL, 10) : 0;
    if (first > 0 && first < cause->line)
        cause->line = (int)first;
}

/* gcc and MSVC report the line of the function's name, where clang's quotation starts. clang names
 * the function only in a note. */
static void locate_at_callee(Candidate *candidate, const RuleHit *hit)
{
    static Pattern declaration = PATTERN(": note: ('[^']++') declared here$");
    locate_at_first_quoted(candidate->cause, hit);
    int note = rule_find(hit, MAX_BACKTRACE_LINES, WORDS(": note: ", ": error: "));
    g_autofree char *callee = pattern_capture(&declaration, block_text(hit->block, note), 1);
    if (callee)
        candidate_set_summary(candidate, "%s: %s", callee, candidate->cause->summary);
}

/* gcc reports the statement that falls through. clang reports the label, which is in gcc's note. */
static void locate_at_label(Candidate *candidate, const RuleHit *hit)
{
    int note = rule_find(hit, MAX_BACKTRACE_LINES, WORDS(": note: here", ": error: "));
    if (strstr(block_text(hit->block, note), ": note: here"))
        rule_read_location(candidate, &any_location, block_text(hit->block, note));
}

/* The assembly that a compiler hands to the assembler has a random name. */
static void drop_temporary_location(Cause *cause, const char *text)
{
    if (cause->file && !strchr(cause->file, '/') && g_str_has_suffix(cause->file, ".s") &&
        line_has_any(text, WORDS("/tmp/", "/var/folders/", "\\Temp\\"))) {
        g_clear_pointer(&cause->file, g_free);
        g_clear_pointer(&cause->outside_path, g_free);
        cause->line = 0;
    }
}

/* Many tools imitate a compiler's errors. For those, the target or step gives the kind. */
static CauseKind choose_kind(const Cause *cause, const LogBlock *block)
{
    static Pattern compiled = PATTERN(
        "(?i)^[^.]*+$|\\.(?:[chm]|cc|[ch]pp|cppm|cxx|mm|tcc|inc|def|td|s|asm|f|f\\d\\d|cu|cl|hip|hlsl"
        "|ll|mlir|rs|go|java|swift|ts|cs|[ily]|proto)$");
    CauseKind fallback = block_default_kind(block);
    if (fallback == KIND_DOCS)
        return fallback;
    if (!block->target && cause->file && llvm_is_lit_input(cause->file))
        return KIND_TEST;
    if (fallback == KIND_UNKNOWN || fallback == KIND_INFRA || !cause->file)
        return cause->kind;
    if (fallback == KIND_TEST && ((!block->target && llvm_is_test_file(cause->file)) ||
                                  strstr(cause->summary, "clang-format-violations")))
        return fallback;
    return pattern_test(&compiled, path_name(cause->file)) ? cause->kind : fallback;
}

/* Compilers report different lines of a static_assert, so its message is the key. A message of one
 * or two words is too common for that. */
static char *key_assertion(const Cause *cause)
{
    static Pattern message =
        PATTERN("^(?:C2338: )?static.assert(?:ion)? failed(?: due to requirement '.+?')?"
                "(?:: | (?=\"))['\"]?(\\S++ \\S++ .+?)['\"]?$");
    g_autofree char *text = pattern_capture(&message, cause->summary, 1);
    return text ? g_strjoin(" ", cause->file, text, NULL) : NULL;
}

/* gcc reports the member in the header, and clang and MSVC the constructor in the source file. */
static char *key_member_order(const Cause *cause)
{
    static Pattern member =
        PATTERN("(?<![A-Za-z0-9_])([A-Za-z0-9_]++)" QUOTE " will be initialized after");
    g_autofree char *name = pattern_capture(&member, cause->summary, 1);
    const char *file = path_name(cause->file);
    return name ? g_strdup_printf("%.*s order of %s", (int)strcspn(file, "."), file, name) : NULL;
}

/* Whether the call of `callee` in `source` goes on to another line before argument `number`. */
static gboolean breaks_before(const char *source, const char *callee, gint64 number)
{
    g_autofree char *opening = g_strconcat(callee, "(", NULL);
    const char *at = strstr(source, opening);
    if (!at)
        return TRUE;
    int depth = 0;
    for (at += strlen(opening); *at && number > 1 && depth >= 0; at++) {
        depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
        number -= depth == 0 && *at == ',';
    }
    return depth >= 0 && !*at;
}

/* Returns a function's name without namespaces, or NULL for a method. LLVM capitalises classes. */
static char *name_free_function(const char *declaration)
{
    static Pattern lower_scopes = PATTERN("^(?:[a-z]\\w*+::)*+(\\w++)$");
    g_autofree char *name = symbol_name(declaration);
    return pattern_capture(&lower_scopes, name, 1);
}

/* For a bad argument of a free function without overloads, gcc reports the argument's line, and
 * clang the line of the function's name. */
static char *key_argument(const Cause *cause, const LogBlock *block, int index)
{
    static Pattern gcc_note =
        PATTERN(": note: ++(?:initializing|in passing) argument (\\d++) of " QUOTE "(.+)");
    static Pattern clang_error = PATTERN("^no matching function for call to '(\\w++)'$");
    static Pattern clang_note =
        PATTERN(": note: candidate function not viable: no known conversion .* for (\\d++)\\w\\w ");
    int note = block_find(block, index + 1, MAX_NOTE_LINES, WORDS(": note: ", ": error: "));
    const char *text = block_text(block, note);
    if (block_line(block, index + 1)->role != LINE_QUOTED || !strstr(text, " argument"))
        return NULL;
    g_autofree char *callee = pattern_capture(&clang_error, cause->summary, 1);
    g_autoptr(Match) match = pattern_match(callee ? &clang_note : &gcc_note, text);
    if (!match)
        return NULL;
    if (callee) {
        /* gcc names no function if the parameter is an object of a class. */
        static Pattern by_value = PATTERN(" to '(?:\\w++::|[A-Z])[^']*+(?<![*&])'");
        if (pattern_test(&by_value, text))
            return NULL;
        int next = block_find(block, note + 1, MAX_NOTE_LINES, WORDS(": note: ", ": error: "));
        if (strstr(block_text(block, next), ": note: candidate"))
            return NULL;
    } else {
        g_autofree char *declaration = pattern_group(match, 2);
        callee = name_free_function(declaration);
    }
    gint64 number = pattern_number(match, 1);
    if (!callee || !breaks_before(block_text(block, index + 1), callee, number))
        return NULL;
    return g_strdup_printf("%s argument %" G_GINT64_FORMAT " of %s", cause->file, number, callee);
}

/* The key of an error that compilers report on different lines; NULL for any other. */
static char *key_without_line(const Cause *cause, const LogBlock *block, int index)
{
    if (!cause->file)
        return NULL;
    if (line_has_any(cause->summary, WORDS("static assertion failed", "static_assert failed")))
        return key_assertion(cause);
    if (strstr(cause->summary, " will be initialized after"))
        return key_member_order(cause);
    return key_argument(cause, block, index);
}

static gboolean refine_diagnostic(Candidate *candidate, const RuleHit *hit)
{
    const LogBlock *block = hit->block;
    Cause *cause = candidate->cause;
    drop_temporary_location(cause, hit->text);
    drop_requirement(candidate);
    /* Some compilers give only a code here, and the message below. */
    if (*cause->summary == '[' && !strchr(cause->summary, ' '))
        candidate_append(candidate, " ", block_unindented(block, hit->index + 1));
    candidate_quote(candidate, hit->index);
    quote_source(candidate, block, hit->index);

    if (line_starts_with_any(cause->summary, WORDS("too few arguments to function call",
                                                   "too many arguments to function call")))
        locate_at_callee(candidate, hit);
    else if (line_after(cause->summary, "format specifies type"))
        locate_at_first_quoted(cause, hit);
    else if (line_after(cause->summary, "this statement may fall through"))
        locate_at_label(candidate, hit);

    /* C++ libraries differ by builder, and unrelated mistakes fail on the same line of a container
     * or cast. So an error in such code is located where the code is used. */
    int use_site = is_library(cause->file) ? find_instantiation(block, hit->index) : -1;
    if (use_site < 0)
        use_site = find_expansion(cause, block, hit->index);
    int note = use_site >= 0 ? use_site : rule_find(hit, 4, WORDS(": note: "));
    if (use_site >= 0)
        rule_read_location(candidate, location_pattern(block_text(block, use_site)),
                           block_text(block, use_site));
    else
        candidate->key = key_without_line(cause, block, hit->index);
    candidate_quote(candidate, note);

    /* One broken header fails many tests. */
    candidate->key_suffices = cause->file && (!block_is_test(block) || path_is_header(cause->file));
    cause->kind = choose_kind(cause, block);
    return TRUE;
}

/* MSVC's C2220 only says that a warning counts as an error. */
static gboolean refine_fatal_warning(Candidate *candidate, const RuleHit *hit)
{
    int index = rule_find(hit, 8, WORDS(": warning C"));
    if (index < 0)
        index = rule_find(hit, -8, WORDS(": warning C"));
    if (index < 0)
        return FALSE;
    const char *text = block_text(hit->block, index);
    candidate_set_summary(candidate, "%s", strstr(text, "warning C"));
    rule_read_location(candidate, &any_location, text);
    return refine_diagnostic(candidate, &(RuleHit){hit->block, index, text, hit->match});
}

/* rustc prints the location below the message. gfortran and OCaml print it above the source. */
static gboolean refine_nearby_location(Candidate *candidate, const RuleHit *hit)
{
    static Pattern location = PATTERN(
        "^(?|\\s*+--> (?<file>[^:]++):(?<line>\\d++)|(?<file>.{1,500}?):(?<line>\\d++):[\\d-]++:$"
        "|File \"(?<file>[^\"]++)\", lines? (?<line>\\d++))");
    int offset = strstr(rule_text(hit, 1), "--> ") ? 1 : -1;
    while (!rule_read_location(candidate, &location, rule_text(hit, offset)))
        if (offset > 0 || *hit->text == 'e' || --offset < -10)
            return FALSE;
    for (int i = 1; offset < 0 && i < 4 && *rule_text(hit, i) == ' '; i++)
        candidate_append(candidate, " ", line_unindented(rule_text(hit, i)));
    candidate_quote_paragraph(candidate, hit->index + MIN(offset, 0), CANDIDATE_EXCERPT_LINES);
    candidate->key_suffices = !block_is_test(hit->block);
    return TRUE;
}

/* MLIR counts lines from the start of the piece that --split-input-file cut out. */
static gboolean refine_split_input(Candidate *candidate, const RuleHit *hit)
{
    g_autofree char *offset = rule_group(hit, "offset");
    gint64 line = candidate->cause->line + g_ascii_strtoll(offset, NULL, 10) - 1;
    if (candidate->cause->line > 0 && line <= G_MAXINT)
        candidate->cause->line = (int)line;
    return refine_diagnostic(candidate, hit);
}

/* A bad option fails every file, and each builder reaches another one first. */
static gboolean refine_option(Candidate *candidate, const RuleHit *hit)
{
    candidate->key = rule_group(hit, "option");
    candidate->key_suffices = TRUE;
    return TRUE;
}

/* ptxas also runs while a program is linked. */
static gboolean refine_assembler(Candidate *candidate, G_GNUC_UNUSED const RuleHit *hit)
{
    if (candidate->cause->kind == KIND_UNKNOWN)
        candidate->cause->kind = KIND_COMPILE;
    return TRUE;
}

BuiltinRule compiler_rules[] = {
    {"unknown argument|unrecognized command|unknown warning option|unsupported option",
     PATTERN(
         "error: (?<summary>(?:unknown argument|unrecognized command.line option"
         "|unknown warning option|unsupported option)[^-]{1,8}(?<option>-[A-Za-z0-9_=+-]++).*)"),
     KIND_COMPILE, RANK_ERROR, refine_option},
    {"error C2220", PATTERN(RULE_LOCATION "error C2220"), KIND_COMPILE, RANK_ERROR,
     refine_fatal_warning},
    {"within split at ",
     PATTERN(
         "^within split at (?<file>.{1,500}?):(?<line>\\d++) offset :(?<offset>\\d{1,9}):\\d++: "
         "error: (?<summary>.+)"),
     KIND_COMPILE, RANK_ERROR, refine_split_input},
    {"rror: |rror C|rror A|rror #|rror TS|rror RC|rror MSB|: ERROR: ",
     PATTERN(RULE_LOCATION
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
    {"rror: |Error (|error[E",
     PATTERN("^(?:Fatal )?[Ee]rror(?:\\[E\\d++\\]| \\([^)]++\\))?: (?<summary>.+)"), KIND_COMPILE,
     RANK_ERROR, refine_nearby_location},
    {".go:", PATTERN("^(?<file>\\S{1,500}\\.go):(?<line>\\d++):\\d++: (?<summary>.+)"),
     KIND_COMPILE, RANK_ERROR, refine_diagnostic},
    {"nvlink ", PATTERN("^nvlink (?:error|fatal) ++: (?<summary>.+)"), KIND_LINK, RANK_ERROR, NULL},
    {"ptxas|nvcc ", PATTERN("^(?:ptxas|nvcc)\\b.{0,500}?(?:error|fatal) ++: (?<summary>.+)"),
     KIND_FROM_CONTEXT, RANK_ERROR, refine_assembler},
    {"Command line error ", PATTERN("Command line error (?<summary>.+)"), KIND_COMPILE, RANK_ERROR,
     NULL},
    {0},
};
